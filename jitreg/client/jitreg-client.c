/* SPDX-License-Identifier: MIT-0 */
/* libjitreg-client. Its licence is in the header. */
#include "jitreg-client.h"

#include <valgrind/jitreg.h>

/* The second argument of the requests for logical frames. */
enum {
    FOR_THE_CALLER = 1
};

int jitreg_register_map(const char *name, const void *start, const void *end)
{
    return VALGRIND_JIT_REGISTER_MAP(name, start, end);
}

int jitreg_register_late_map(const char *name, const void *start, const void *end)
{
    return VALGRIND_JIT_REGISTER_LATE_MAP(name, start, end);
}

int jitreg_unregister_map(const char *name, const void *start)
{
    return VALGRIND_JIT_UNREGISTER_MAP(name, start);
}

int jitreg_move_map(const void *from, const void *to)
{
    return VALGRIND_JIT_MOVE_MAP(from, to);
}

int jitreg_register_line(const void *start, const void *end, const char *file, int line)
{
    return VALGRIND_JIT_REGISTER_LINE(start, end, file, line);
}

int jitreg_register_inline(const void *start, const void *end, const char *name, const char *file,
                           int line)
{
    return VALGRIND_JIT_REGISTER_INLINE(start, end, name, file, line);
}

int jitreg_register_unwind(const void *eh_frame, size_t size)
{
    return VALGRIND_JIT_REGISTER_UNWIND(eh_frame, size);
}

int jitreg_start(void)
{
    return JITREG_START();
}

int jitreg_stop(void)
{
    return JITREG_STOP();
}

int jitreg_mark(const char *text)
{
    return JITREG_MARK(text);
}

int jitreg_backtrace(void)
{
    return JITREG_BACKTRACE();
}

int jitreg_snapshot(const char *label)
{
    return JITREG_SNAPSHOT(label);
}

int jitreg_enter(const char *name)
{
    return JITREG_REQUEST_(VG_USERREQ__JITREG_ENTER, name, FOR_THE_CALLER, 0, 0);
}

int jitreg_leave(void)
{
    return JITREG_REQUEST_(VG_USERREQ__JITREG_LEAVE, 0, FOR_THE_CALLER, 0, 0);
}
