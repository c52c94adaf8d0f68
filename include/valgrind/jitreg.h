/* SPDX-License-Identifier: MIT-0 */
/* Client requests that describe generated code to Valgrind and steer --tool=jitreg.
 *
 * Unlike the rest of jitreg, this file may be copied into any program:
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
 * Each macro is an int expression that can also stand as a statement. It gives 1 when the request
 * was accepted, and 0 when it was refused or nobody is listening. Outside Valgrind it costs a few
 * instructions. With NVALGRIND defined it costs nothing and its arguments are not evaluated.
 * Addresses may be pointers or integers. Strings are copied before the macro returns.
 */
#ifndef VALGRIND_JITREG_H
#define VALGRIND_JITREG_H

/* A stock valgrind.h will do: one that was included before, the one beside this file, or else the
 * system's. Without any, the requests still work on amd64 and arm64, and elsewhere do nothing. */
#if !defined(__VALGRIND_H) && defined(__has_include)
#if __has_include("valgrind.h")
#include "valgrind.h"
#endif
#if !defined(__VALGRIND_H) && __has_include(<valgrind/valgrind.h>)
#include <valgrind/valgrind.h>
#endif
#elif !defined(__VALGRIND_H)
#include <valgrind/valgrind.h>
#endif

/* Request numbers never change. These are macros because a patched valgrind.h has enumerators of
 * the same names. */
#define VG_USERREQ__JIT_REGISTER_MAP 0x1702
#define VG_USERREQ__JIT_UNREGISTER_MAP 0x1703
#define VG_USERREQ__JIT_MOVE_MAP 0x1704
#define VG_USERREQ__JIT_REGISTER_LINE 0x1705
#define VG_USERREQ__JIT_REGISTER_UNWIND 0x1706
#define VG_USERREQ__JIT_REGISTER_INLINE 0x1707
#define VG_USERREQ__JIT_REGISTER_LATE_MAP 0x1708

typedef enum {
    VG_USERREQ__JITREG_START = 0x4a520000, /* VG_USERREQ_TOOL_BASE('J', 'R') */
    VG_USERREQ__JITREG_STOP,
    VG_USERREQ__JITREG_MARK,
    VG_USERREQ__JITREG_BACKTRACE,
    VG_USERREQ__JITREG_ENTER,
    VG_USERREQ__JITREG_LEAVE,
    VG_USERREQ__JITREG_SNAPSHOT
} Vg_JitregClientRequest;

/* Valgrind knows a request by four rotations that change nothing, and a fifth idle instruction.
 * Those of amd64 are given as bytes, which suit both of its assembler's syntaxes. */
#if defined(__GNUC__) && defined(__LP64__) && defined(__x86_64__)
#define JITREG_SIGNAL_(answer, words)                                                              \
    __asm__ __volatile__(".byte 0x48, 0xc1, 0xc7, 3, 0x48, 0xc1, 0xc7, 13\n\t"                     \
                         ".byte 0x48, 0xc1, 0xc7, 61, 0x48, 0xc1, 0xc7, 51, 0x48, 0x87, 0xdb"      \
                         : "+d"(answer)                                                            \
                         : "a"(words)                                                              \
                         : "cc", "memory")
#elif defined(__GNUC__) && defined(__LP64__) && defined(__aarch64__)
#define JITREG_SIGNAL_(answer, words)                                                              \
    __asm__ __volatile__("mov x3, %0\n\tmov x4, %1\n\t"                                            \
                         "ror x12, x12, #3\n\tror x12, x12, #13\n\t"                               \
                         "ror x12, x12, #51\n\tror x12, x12, #61\n\t"                              \
                         "orr x10, x10, x10\n\tmov %0, x3"                                         \
                         : "+r"(answer)                                                            \
                         : "r"(words)                                                              \
                         : "cc", "memory", "x3", "x4")
#endif

#if defined(NVALGRIND) || !(defined(__VALGRIND_H) || defined(JITREG_SIGNAL_))
#define JITREG_SEND_(request, a, b, c, d, e) ((void)(0 ? (a) + (b) + (c) + (d) + (e) : 0), 0)
#elif defined(__VALGRIND_H)
#define JITREG_SEND_(request, a, b, c, d, e)                                                       \
    (VALGRIND_DO_CLIENT_REQUEST_EXPR(0, request, a, b, c, d, e) != 0)
#else
#define JITREG_SEND_(request, a, b, c, d, e)                                                       \
    __extension__({                                                                                \
        volatile __UINTPTR_TYPE__ jitreg_words_[6];                                                \
        __UINTPTR_TYPE__ jitreg_answer_ = 0;                                                       \
        jitreg_words_[0] = (request);                                                              \
        jitreg_words_[1] = (a);                                                                    \
        jitreg_words_[2] = (b);                                                                    \
        jitreg_words_[3] = (c);                                                                    \
        jitreg_words_[4] = (d);                                                                    \
        jitreg_words_[5] = (e);                                                                    \
        JITREG_SIGNAL_(jitreg_answer_, &jitreg_words_[0]);                                         \
        jitreg_answer_ != 0;                                                                       \
    })
#endif

/* Compilers let the value of a statement expression go unused. A function would do that too, but
 * would show in backtraces and traces. */
#ifdef __GNUC__
#define JITREG_VALUE_(value)                                                                       \
    __extension__({                                                                                \
        int jitreg_accepted_ = (value);                                                            \
        jitreg_accepted_;                                                                          \
    })
#define JITREG_WORD_(value) ((__UINTPTR_TYPE__)(value))
#else
#define JITREG_VALUE_(value) (value)
#include <stddef.h>
#define JITREG_WORD_(value) ((size_t)(value))
#endif

#define JITREG_REQUEST5_(request, a, b, c, d, e)                                                   \
    JITREG_VALUE_(JITREG_SEND_(request, JITREG_WORD_(a), JITREG_WORD_(b), JITREG_WORD_(c),         \
                               JITREG_WORD_(d), JITREG_WORD_(e)))
#define JITREG_REQUEST_(request, a, b, c, d) JITREG_REQUEST5_(request, a, b, c, d, 0)

/* ---- For every tool ---- */

#undef VALGRIND_JIT_REGISTER_MAP
#undef VALGRIND_JIT_UNREGISTER_MAP

/* Names the code in [start, end), replacing whatever named those addresses. */
#define VALGRIND_JIT_REGISTER_MAP(name, start, end)                                                \
    JITREG_REQUEST_(VG_USERREQ__JIT_REGISTER_MAP, name, start, end, 0)

/* The same for code that may have run already. What ran there without a name gets this one. */
#define VALGRIND_JIT_REGISTER_LATE_MAP(name, start, end)                                           \
    JITREG_REQUEST_(VG_USERREQ__JIT_REGISTER_LATE_MAP, name, start, end, 0)

/* Removes the newest live entry registered with `start`. `name` is ignored and may be NULL. */
#define VALGRIND_JIT_UNREGISTER_MAP(name, start)                                                   \
    JITREG_REQUEST_(VG_USERREQ__JIT_UNREGISTER_MAP, ((void)(0 ? JITREG_WORD_(name) : 0), (start)), \
                    0, 0, 0)

/* The entry that starts at `from`, with all that describes it, now starts at `to`. */
#define VALGRIND_JIT_MOVE_MAP(from, to) JITREG_REQUEST_(VG_USERREQ__JIT_MOVE_MAP, from, to, 0, 0)

/* Gives the source position of [start, end), which is part of a registered entry. */
#define VALGRIND_JIT_REGISTER_LINE(start, end, file, line)                                         \
    JITREG_REQUEST_(VG_USERREQ__JIT_REGISTER_LINE, start, end, file, line)

/* Says that [start, end), which is part of a registered entry, is the body of `name`, inlined by a
 * call at `file`:`line`. Ranges nest, outer first, up to 64 deep. If `line` is 0, the call's
 * position is unknown and `file` is ignored. */
#define VALGRIND_JIT_REGISTER_INLINE(start, end, name, file, line)                                 \
    JITREG_REQUEST5_(VG_USERREQ__JIT_REGISTER_INLINE, start, end, name, file, line)

/* Gives `size` bytes of unwind data, as one would hand them to __register_frame. */
#define VALGRIND_JIT_REGISTER_UNWIND(eh_frame, size)                                               \
    JITREG_REQUEST_(VG_USERREQ__JIT_REGISTER_UNWIND, eh_frame, size, 0, 0)

/* ---- For --tool=jitreg; other tools give 0 and say nothing ---- */

/* Turn collection on and off. */
#define JITREG_START() JITREG_REQUEST_(VG_USERREQ__JITREG_START, 0, 0, 0, 0)
#define JITREG_STOP() JITREG_REQUEST_(VG_USERREQ__JITREG_STOP, 0, 0, 0, 0)

/* Records a labelled instant. */
#define JITREG_MARK(text) JITREG_REQUEST_(VG_USERREQ__JITREG_MARK, text, 0, 0, 0)

/* Prints the calling thread's call stack. */
#define JITREG_BACKTRACE() JITREG_REQUEST_(VG_USERREQ__JITREG_BACKTRACE, 0, 0, 0, 0)

/* Open and close a logical frame, for interpreters and jump-threaded code. */
#define JITREG_ENTER(name) JITREG_REQUEST_(VG_USERREQ__JITREG_ENTER, name, 0, 0, 0)
#define JITREG_LEAVE() JITREG_REQUEST_(VG_USERREQ__JITREG_LEAVE, 0, 0, 0, 0)

/* Writes out what the current mode holds, and goes on. */
#define JITREG_SNAPSHOT(label) JITREG_REQUEST_(VG_USERREQ__JITREG_SNAPSHOT, label, 0, 0, 0)

#endif
