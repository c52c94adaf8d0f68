/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads the sections of PyPy's log that say where its machine code is. */
#ifndef JITREG_AGENTS_PYPY_LOG_H
#define JITREG_AGENTS_PYPY_LOG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What to ask for in PYPYLOG. Only the dump tells of the stubs that all loops share. */
#define JR_PYPY_SECTIONS "jit-backend-addr,jit-backend-dump,jit-mem-looptoken-alloc"

enum {
    JR_PYPY_LINE = 4096,  /* bytes that are read of a line */
    JR_PYPY_TITLE = 240,  /* bytes that are kept of a loop's function and place */
    JR_PYPY_LOOPS = 8192, /* a bridge out of a loop that is older than this many has no function */
};

typedef struct {
    void *context;
    void (*code)(void *context, const char *name, uint64_t start, uint64_t end);
    /* Follows `code`, for a loop whose head is at a known line. */
    void (*line)(void *context, uint64_t start, uint64_t end, const char *file, uint32_t line);
    /* What is in none of our sections. Without us, PyPy would have printed it. */
    void (*other)(void *context, const char *text, size_t size);
} JrPypySink;

/* Starts as zeros. Only `is_strange` is for the caller. */
typedef struct {
    bool is_strange; /* a loop or bridge came without its addresses */

    char text[JR_PYPY_LINE + 1];
    size_t length; /* of the line so far, of which `text` may hold only the start */
    bool is_in_section;
    bool has_loops;
    uint64_t bridge, bridges_loop; /* the numbers of the bridge that is being compiled */
    struct {
        enum {
            JR_PYPY_NOTHING,
            JR_PYPY_LOOP,
            JR_PYPY_BRIDGE
        } kind;
        uint64_t loop, start, end;
        char file[JR_PYPY_LINE];
        uint32_t line;
    } code;
    struct {
        uint64_t loop;
        char text[JR_PYPY_TITLE + 1];
    } titles[JR_PYPY_LOOPS];
} JrPypyLog;

/* Takes the next bytes, in pieces of any size. Names look like these:
 *
 *     fib fib.py:3 [loop 2]
 *     fib fib.py:3 [loop 2, bridge 1]
 *     PyPy stubs
 */
void jr_pypy_log_feed(JrPypyLog *log, const JrPypySink *sink, const char *bytes, size_t size);

#endif
