/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A streaming parser of perf maps. */
#include "jitreg/registry/perf_map.h"

#include "jitreg/base/bytes.h"

typedef struct {
    const char *at;
    const char *end;
} PerfLine;

/* Gives `size` if there is none. */
static size_t perf_find_newline(const char *text, size_t at, size_t size)
{
    while (size - at >= 8 && !jr_has_byte_below(jr_load64(text + at) ^ JR_EACH_BYTE('\n'), 1))
        at += 8;
    while (at < size && text[at] != '\n')
        at++;
    return at;
}

static bool perf_is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

static void perf_skip_blanks(PerfLine *line)
{
    while (line->at < line->end && perf_is_blank(*line->at))
        line->at++;
}

static bool perf_accept(PerfLine *line, const char *text, size_t size)
{
    if ((size_t)(line->end - line->at) < size || *line->at != *text ||
        !jr_equal(line->at, text, size))
        return false;
    line->at += size;
    return true;
}

static int perf_digit(char c)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    c |= 'a' - 'A';
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

/* Reads a field, and the blanks after it. */
static bool perf_read_hex(PerfLine *line, uint64_t *value)
{
    if (line->end - line->at > 2 && line->at[0] == '0' && (line->at[1] | ('a' - 'A')) == 'x')
        line->at += 2;
    const char *first = line->at;
    uint64_t number = 0;
    for (; line->at < line->end && !perf_is_blank(*line->at); line->at++) {
        int digit = perf_digit(*line->at);
        if (digit < 0 || number >> 60)
            return false;
        number = number << 4 | (unsigned)digit;
    }
    *value = number;
    bool found = line->at > first;
    perf_skip_blanks(line);
    return found;
}

static void perf_parse_line(JrPerfMap *map, const JrSymbolSink *sink, const char *text, size_t size)
{
    PerfLine line = {text, text + (size < JR_PERF_MAP_LINE_MAX ? size : JR_PERF_MAP_LINE_MAX)};
    map->lines++;
    if (!sink)
        return;
    /* On any line, since maps get joined with cat. */
    perf_accept(&line, "\xEF\xBB\xBF", 3);
    perf_skip_blanks(&line);
    while (line.at < line.end && perf_is_blank(line.end[-1]))
        line.end--;
    if (line.at == line.end)
        return;

    const char *cause = NULL;
    JrSymbol symbol = {0};
    uint64_t code_size = 0;
    if (perf_accept(&line, "\xFF\xFE", 2) || perf_accept(&line, "\xFE\xFF", 2))
        cause = "the text is UTF-16; save it as UTF-8";
    else if (!perf_read_hex(&line, &symbol.start))
        cause = "the address is not a 64-bit hex number";
    else if (!perf_read_hex(&line, &code_size))
        cause = "the size is not a 64-bit hex number";
    symbol.name = line.at;
    symbol.name_size = (size_t)(line.end - line.at);
    if (cause)
        sink->reject(sink->context, map->lines, cause);
    else
        jr_publish(sink, map->lines, symbol, code_size);
}

static void perf_hold(JrPerfMap *map, const char *text, size_t size)
{
    size_t room = sizeof map->line - map->held;
    size_t taken = size < room ? size : room;
    jr_copy(map->line + map->held, text, taken);
    map->held += taken;
}

void jr_perf_map_feed(JrPerfMap *map, const JrSymbolSink *sink, const void *bytes, size_t size)
{
    const char *text = bytes;
    for (size_t start = 0, stop = 0; start < size; start = ++stop) {
        stop = perf_find_newline(text, start, size);
        if (stop < size && map->held == 0) {
            perf_parse_line(map, sink, text + start, stop - start);
            continue;
        }
        perf_hold(map, text + start, stop - start);
        if (stop < size)
            jr_perf_map_finish(map, sink);
    }
}

void jr_perf_map_finish(JrPerfMap *map, const JrSymbolSink *sink)
{
    if (map->held > 0)
        perf_parse_line(map, sink, map->line, map->held);
    map->held = 0;
}
