/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/agents/pypy/log.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What follows `prefix`, or NULL if the text is NULL or begins otherwise. */
static char *after(char *text, const char *prefix)
{
    size_t size = strlen(prefix);
    return text && strncmp(text, prefix, size) == 0 ? text + size : NULL;
}

/* The same for a number. */
static char *after_number(char *text, int base, uint64_t *value)
{
    if (!text)
        return NULL;
    char *end = NULL;
    *value = strtoull(text, &end, base);
    return end == text ? NULL : end;
}

static char *last_of(char *text, const char *part)
{
    char *last = NULL;
    for (char *at = strstr(text, part); at; at = strstr(at + 1, part))
        last = at;
    return last;
}

/* Whether the line is "[TIME] {SECTION" or "[TIME] SECTION}", as the brackets say. */
static bool is_boundary(char *text, const char *opening, const char *closing)
{
    uint64_t time = 0;
    char *name =
        after(after(after_number(after(strchr(text, '['), "["), 16, &time), "] "), opening);
    if (!name)
        return false;
    size_t size = strcspn(name, "}");
    for (const char *ours = JR_PYPY_SECTIONS; *ours; ours += *ours == ',') {
        size_t our_size = strcspn(ours, ",");
        if (size == our_size && memcmp(name, ours, size) == 0)
            return strcmp(name + size, closing) == 0;
        ours += our_size;
    }
    return false;
}

/* Splits "FUNCTION;FILE:FIRST_LINE-LINE~#OFFSET OPCODE", leaving the function in `place`.
 * Gives the file, or NULL and changes nothing. */
static char *split_place(char *place, uint64_t *line)
{
    char *file = strchr(place, ';'), *colon = strrchr(place, ':');
    uint64_t first = 0;
    if (!file || !colon || colon < file ||
        !after(after_number(after(after_number(colon + 1, 10, &first), "-"), 10, line), "~#"))
        return NULL;
    *file = *colon = '\0';
    return file + 1;
}

/* Loops in PyPy's own code, such as its regular expressions, keep the words of the log. */
static void begin_loop(JrPypyLog *log, uint64_t number, char *place)
{
    char *end = last_of(place, ") has address ");
    if (end)
        *end = '\0';
    log->code.kind = JR_PYPY_LOOP;
    log->code.loop = number;
    log->titles[number % JR_PYPY_LOOPS].loop = number;
    char *title = log->titles[number % JR_PYPY_LOOPS].text;
    uint64_t line = 0;
    char *file = split_place(place, &line);
    if (!file) {
        (void)snprintf(title, JR_PYPY_TITLE + 1, "%s", place);
        return;
    }
    char *slash = strrchr(file, '/');
    (void)snprintf(title, JR_PYPY_TITLE + 1, "%s %s:%" PRIu64, place, slash ? slash + 1 : file,
                   line);
    (void)snprintf(log->code.file, sizeof log->code.file, "%s", file);
    log->code.line = line <= UINT32_MAX ? (uint32_t)line : 0;
}

static void name_code(JrPypyLog *log, const JrPypySink *sink)
{
    uint64_t loop = log->code.loop;
    bool has_title =
        log->titles[loop % JR_PYPY_LOOPS].loop == loop && log->titles[loop % JR_PYPY_LOOPS].text[0];
    char bridge[32] = "", name[JR_PYPY_TITLE + 80];
    if (log->code.kind == JR_PYPY_BRIDGE)
        (void)snprintf(bridge, sizeof bridge, ", bridge %" PRIu64, log->bridge);
    (void)snprintf(name, sizeof name, "%s [loop %" PRIu64 "%s]",
                   has_title ? log->titles[loop % JR_PYPY_LOOPS].text : "PyPy", loop, bridge);
    sink->code(sink->context, name, log->code.start, log->code.end);
    if (log->code.line)
        sink->line(sink->context, log->code.start, log->code.end, log->code.file, log->code.line);
}

static void end_section(JrPypyLog *log, const JrPypySink *sink)
{
    if (log->code.kind != JR_PYPY_NOTHING) {
        if (log->code.start && log->code.start < log->code.end)
            name_code(log, sink);
        else
            log->is_strange = true;
    }
    log->code.kind = JR_PYPY_NOTHING;
    log->code.start = log->code.end = log->code.line = 0;
    log->is_in_section = false;
}

/* "CODE_DUMP @ADDRESS +0  HEX". What is dumped before the first loop is the shared stubs. */
static void read_dump(JrPypyLog *log, const JrPypySink *sink)
{
    uint64_t start = 0;
    char *hex = after(after_number(after(log->text, "CODE_DUMP @"), 16, &start), " +0 ");
    if (!hex)
        return;
    uint64_t end = start + (log->length - (size_t)(hex + strspn(hex, " ") - log->text)) / 2;
    if (start < end)
        sink->code(sink->context, "PyPy stubs", start, end);
}

static void read_in_section(JrPypyLog *log, const JrPypySink *sink)
{
    char *text = log->text + strspn(log->text, " "), *rest = NULL;
    uint64_t number = 0;
    if (is_boundary(text, "", "}")) {
        end_section(log, sink);
    } else if ((rest = after(after_number(after(text, "Loop "), 10, &number), " ("))) {
        begin_loop(log, number, rest);
    } else if (after(text, "bridge out of ")) {
        log->code.kind = JR_PYPY_BRIDGE;
        log->code.loop = log->bridges_loop;
    } else if ((rest = after(text, "function: ")) || (rest = after(text, "jump target: "))) {
        after_number(rest, 16, &log->code.start);
    } else if ((rest = after(text, "end: "))) {
        after_number(rest, 16, &log->code.end);
    } else if ((rest = after(text, "allocating Bridge #"))) {
        after_number(after(after_number(rest, 10, &log->bridge), " of Loop #"), 10,
                     &log->bridges_loop);
    } else if (after(text, "allocating Loop #")) {
        log->has_loops = true;
    } else if (!log->has_loops) {
        read_dump(log, sink);
    }
}

static void end_line(JrPypyLog *log, const JrPypySink *sink)
{
    log->text[log->length < JR_PYPY_LINE ? log->length : JR_PYPY_LINE] = '\0';
    if (log->is_in_section) {
        read_in_section(log, sink);
    } else if (is_boundary(log->text, "{", "")) {
        log->is_in_section = true;
    } else {
        log->text[log->length] = '\n';
        sink->other(sink->context, log->text, log->length + 1);
    }
    log->length = 0;
}

void jr_pypy_log_feed(JrPypyLog *log, const JrPypySink *sink, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '\n') {
            end_line(log, sink);
            continue;
        }
        if (log->length == JR_PYPY_LINE && !log->is_in_section) {
            sink->other(sink->context, log->text, log->length);
            log->length = 0;
        }
        if (log->length < JR_PYPY_LINE)
            log->text[log->length] = bytes[i];
        log->length++;
    }
}
