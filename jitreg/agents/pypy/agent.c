/* SPDX-License-Identifier: GPL-2.0-or-later */
/* pypy.so: names PyPy's loops and bridges, by reading its log as it is written.
 *
 * PyPy asks for PYPYLOG when it starts, and again after each fork. We answer in the environment's
 * place, and hand it a stream that leads here. So there is no file, and the program sees no
 * variable. Outside Valgrind the wrapper is never called. */
#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <valgrind/jitreg.h>

#include "jitreg/agents/pypy/log.h"

static JrPypyLog parser; /* the stream's own lock guards it */

static void fail(const char *cause)
{
    static bool has_failed;
    if (!has_failed)
        dprintf(STDERR_FILENO, "jitreg: PyPy's code gets no names: %s\n", cause);
    has_failed = true;
}

static void on_code(void *context, const char *name, uint64_t start, uint64_t end)
{
    (void)context;
    VALGRIND_JIT_REGISTER_MAP(name, start, end);
}

static void on_line(void *context, uint64_t start, uint64_t end, const char *file, uint32_t line)
{
    (void)context;
    VALGRIND_JIT_REGISTER_LINE(start, end, file, line);
}

static void on_other(void *context, const char *text, size_t size)
{
    (void)context;
    (void)fwrite(text, 1, size, stderr);
}

static ssize_t on_write(void *cookie, const char *bytes, size_t size)
{
    static const JrPypySink sink = {.code = on_code, .line = on_line, .other = on_other};
    (void)cookie;
    int saved = errno;
    jr_pypy_log_feed(&parser, &sink, bytes, size);
    if (parser.is_strange)
        fail("its log has an unknown form");
    errno = saved;
    return (ssize_t)size;
}

/* The variable through which the PyPy that holds `caller` writes its log. */
static FILE **stream_of(const void *caller)
{
    Dl_info place;
    if (!dladdr(caller, &place))
        return NULL;
    void *object = dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    FILE **stream = dlsym(object ? object : RTLD_DEFAULT, "pypy_debug_file");
    if (object)
        dlclose(object);
    return stream;
}

static char *answer(const void *caller, char *users)
{
    /* The file "-" makes PyPy keep the stream that it finds. */
    static char setting[] = JR_PYPY_SECTIONS ":-";
    static char buffer[BUFSIZ];
    static bool is_the_users, has_answered;
    FILE **stream = stream_of(caller);
    /* PyPy takes the user's setting out of the environment, but keeps to it after a fork. */
    is_the_users |= stream && users && *users;
    if (is_the_users)
        fail("PYPYLOG is set, and PyPy has only one log");
    if (!stream || *stream || is_the_users)
        return users;
    *stream = fopencookie(NULL, "w", (cookie_io_functions_t){.write = on_write});
    if (!*stream) {
        fail(strerror(errno));
        return users;
    }
    (void)setvbuf(*stream, buffer, _IOLBF, sizeof buffer);
    /* After a fork PyPy still has its copy of the sections, and would leak it for a new one. */
    if (has_answered)
        return users;
    has_answered = true;
    return setting;
}

#define WRAPPED_GETENV I_WRAP_SONAME_FNNAME_ZU(libcZdsoZa, getenv)
__attribute__((visibility("default"))) char *WRAPPED_GETENV(const char *name);

char *WRAPPED_GETENV(const char *name)
{
    OrigFn original;
    VALGRIND_GET_ORIG_FN(original);
    char *value = NULL;
    CALL_FN_W_W(value, original, name);
    return strcmp(name, "PYPYLOG") == 0 ? answer(__builtin_return_address(0), value) : value;
}
