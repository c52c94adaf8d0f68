/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A streaming parser of perf maps. */
#include "jitreg/registry/perf_map.h"

#include "jitreg/base/bytes.h"

typedef struct {
    const char *at;
    const char *end;
} PerfLine;

typedef struct {
    uint64_t number;   /* of the line; 0 for a blank one */
    const char *cause; /* NULL for a good one */
    JrSymbol symbol;
    uint64_t size;
} PerfResult;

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

static PerfResult perf_parse_line(JrPerfMap *map, const char *text, size_t size)
{
    PerfLine line = {text, text + (size < JR_PERF_MAP_LINE_MAX ? size : JR_PERF_MAP_LINE_MAX)};
    PerfResult result = {.number = ++map->lines};
    /* On any line, since maps get joined with cat. */
    perf_accept(&line, "\xEF\xBB\xBF", 3);
    perf_skip_blanks(&line);
    while (line.at < line.end && perf_is_blank(line.end[-1]))
        line.end--;

    if (line.at == line.end)
        result.number = 0;
    else if (perf_accept(&line, "\xFF\xFE", 2) || perf_accept(&line, "\xFE\xFF", 2))
        result.cause = "the text is UTF-16; save it as UTF-8";
    else if (!perf_read_hex(&line, &result.symbol.start))
        result.cause = "the address is not a 64-bit hex number";
    else if (!perf_read_hex(&line, &result.size))
        result.cause = "the size is not a 64-bit hex number";
    result.symbol.name = line.at;
    result.symbol.name_size = (size_t)(line.end - line.at);
    return result;
}

static void perf_deliver(const JrSymbolSink *sink, const PerfResult *result)
{
    if (result->cause)
        sink->reject(sink->context, result->number, result->cause);
    else if (result->number)
        jr_publish(sink, result->number, result->symbol, result->size);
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
    PerfResult waiting = {0}; /* one line behind, for the sake of `expect` */
    for (size_t start = 0, stop = 0; start < size; start = ++stop) {
        stop = perf_find_newline(text, start, size);
        if (stop < size && map->held == 0) {
            PerfResult next = perf_parse_line(map, text + start, stop - start);
            if (sink->expect)
                sink->expect(sink->context, next.symbol.name, next.symbol.name_size);
            perf_deliver(sink, &waiting);
            waiting = next;
            continue;
        }
        /* Only the first line can have been held, so this one overtakes none. */
        perf_hold(map, text + start, stop - start);
        if (stop < size)
            jr_perf_map_finish(map, sink);
    }
    perf_deliver(sink, &waiting);
}

void jr_perf_map_finish(JrPerfMap *map, const JrSymbolSink *sink)
{
    if (map->held == 0)
        return;
    PerfResult result = perf_parse_line(map, map->line, map->held);
    perf_deliver(sink, &result);
    map->held = 0;
}
