/* SPDX-License-Identifier: GPL-2.0-or-later */
/* PyPy's log must read the same whole and in pieces, and give only ranges that hold something. */
#include <assert.h>
#include <string.h>

#include "jitreg/agents/pypy/log.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void on_other(void *context, const char *text, size_t size)
{
    uint64_t *digest = context;
    for (size_t i = 0; i < size; i++)
        *digest = *digest * 31 + (uint8_t)text[i];
}

static void on_code(void *context, const char *name, uint64_t start, uint64_t end)
{
    assert(*name && start < end);
    *(uint64_t *)context += start * 3 + end;
    on_other(context, name, strlen(name));
}

static void on_line(void *context, uint64_t start, uint64_t end, const char *file, uint32_t line)
{
    assert(line && start < end);
    *(uint64_t *)context += line;
    on_other(context, file, strlen(file));
}

static uint64_t parse(const uint8_t *data, size_t size, size_t piece)
{
    /* Clearing all the titles each time would be slow, so both readings begin after a third. */
    static JrPypyLog log;
    memset(&log, 0, offsetof(JrPypyLog, titles));
    uint64_t digest = 0;
    JrPypySink sink = {.context = &digest, .code = on_code, .line = on_line, .other = on_other};
    for (size_t at = 0; at < size; at += piece)
        jr_pypy_log_feed(&log, &sink, (const char *)data + at,
                         piece < size - at ? piece : size - at);
    return digest;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    parse(data, size, size);
    assert(parse(data, size, size) == parse(data, size, size % 37 + 1));
    return 0;
}
