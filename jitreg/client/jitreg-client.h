/* SPDX-License-Identifier: MIT-0 */
/* The macros of <valgrind/jitreg.h> as functions, for languages that cannot expand C macros.
 *
 * Unlike the rest of jitreg, this library may be copied or linked into any program:
 *
 * Permission is hereby granted, free of charge, to any person obtaining a copy of this software
 * and associated documentation files (the "Software"), to deal in the Software without
 * restriction, including without limitation the rights to use, copy, modify, merge, publish,
 * distribute, sublicense, and/or sell copies of the Software, and to permit persons to whom the
 * Software is furnished to do so.
 *
 * THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR IMPLIED, INCLUDING
 * BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY, FITNESS FOR A PARTICULAR PURPOSE AND
 * NONINFRINGEMENT. IN NO EVENT SHALL THE AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM,
 * DAMAGES OR OTHER LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
 * OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE SOFTWARE.
 *
 * Each function does what its macro does, and gives 1 when the request was accepted. Outside
 * Valgrind it does nothing and gives 0. The library has no state, and needs no other library.
 */
#ifndef JITREG_CLIENT_H
#define JITREG_CLIENT_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* VALGRIND_JIT_REGISTER_MAP and the like, for every tool. */
int jitreg_register_map(const char *name, const void *start, const void *end);
int jitreg_register_late_map(const char *name, const void *start, const void *end);
int jitreg_unregister_map(const char *name, const void *start);
int jitreg_move_map(const void *from, const void *to);
int jitreg_register_line(const void *start, const void *end, const char *file, int line);
int jitreg_register_inline(const void *start, const void *end, const char *name, const char *file,
                           int line);
int jitreg_register_unwind(const void *eh_frame, size_t size);

/* JITREG_START and the like, for --tool=jitreg. */
int jitreg_start(void);
int jitreg_stop(void);
int jitreg_mark(const char *text);
int jitreg_backtrace(void);
int jitreg_snapshot(const char *label);

/* The logical frame belongs to the machine function that calls these, and ends with it. */
int jitreg_enter(const char *name);
int jitreg_leave(void);

#ifdef __cplusplus
}
#endif

#endif
