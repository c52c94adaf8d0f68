/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `jitreg symbols`: the JIT entries of a perf map, a jitdump or a trace. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "jitreg/cli/commands/commands.h"
#include "jitreg/cli/commands/listing.h"
#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/files/input.h"
#include "jitreg/cli/files/spool.h"
#include "jitreg/cli/reading/reading.h"
#include "jitreg/registry/table.h"

/* What a trace has named, with whatever has been retired since. */
typedef struct {
    JrStrings names;
    JrSlot *entries;
    size_t count;
    size_t capacity;
} History;

static void remember(void *context, const JrEvent *event)
{
    History *history = context;
    if (event->kind != JR_EVENT_CODE || event->reason == JR_CODE_RETIRED)
        return;
    uint32_t name = jr_strings_add(&history->names, &jr_heap, event->text, strlen(event->text));
    JR_COVER(history->entries, history->capacity, history->count);
    history->entries[history->count++] = (JrSlot){event->address, event->address + event->number,
                                                  history->names.items[name - 1].text};
}

static int compare_entries(const void *left, const void *right)
{
    const JrSlot *a = left;
    const JrSlot *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->end != b->end)
        return a->end < b->end ? -1 : 1;
    return strcmp(a->item, b->item);
}

static void list_trace(const JrOptions *options)
{
    History history = {0};
    JrReading reading = jr_reading_new();
    JrSink sink = {.event = remember, .context = &history};
    jr_read(&reading, options, (JrConsumer){.needs = JR_NEEDS_NOTHING, .sink = sink});
    if (history.count > 0)
        qsort(history.entries, history.count, sizeof *history.entries, compare_entries);
    else
        jr_inform("the trace holds no JIT entries");
    jr_terminal_page();
    for (size_t i = 0; i < history.count; i++) {
        const JrSlot *entry = &history.entries[i];
        if (i == 0 || compare_entries(entry - 1, entry) != 0)
            jr_list_entry(entry->start, entry->end, entry->item);
    }
    jr_reading_free(&reading);
    jr_strings_free(&history.names, &jr_heap);
    free(history.entries);
}

/* A pipe cannot be opened again, now that its first block has shown it to be a trace. */
static void list_piped_trace(JrStream *stream, JrOptions options)
{
    int spool = jr_spool_open();
    for (uint64_t offset = 0; stream->size > 0; jr_stream_advance(stream)) {
        jr_spool_write(spool, offset, stream->block, stream->size);
        offset += stream->size;
    }
    dup2(spool, STDIN_FILENO);
    close(spool);
    options.traces = (JrWords){.items = (const char *[]){"-"}, .count = 1};
    list_trace(&options);
}

static void list_stream(const char *path, const JrOptions *options)
{
    static JrStream stream;
    bool is_stdin = strcmp(path, "-") == 0;
    stream.name = is_stdin ? "standard input" : path;
    int descriptor = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        jr_fail("cannot open %s: %s", stream.name, strerror(errno));
    stream.unpacker = jr_unpacker_new(descriptor);
    jr_stream_advance(&stream);
    size_t magic_size = sizeof JR_TRACE_MAGIC - 1;
    if (stream.size >= magic_size && memcmp(stream.block, JR_TRACE_MAGIC, magic_size) == 0)
        list_piped_trace(&stream, *options);
    else
        jr_list_published(&stream);
    jr_unpacker_free(stream.unpacker);
    close(descriptor);
}

static int run(const JrOptions *options)
{
    if (options->traces.count > 1)
        jr_misuse("`jitreg symbols` takes one file");
    if (options->traces.count == 0 || jr_input_is_trace(options->traces.items[0]))
        list_trace(options);
    else
        list_stream(options->traces.items[0], options);
    return JR_STATUS_DONE;
}

const JrCommand jr_symbols_command = {
    .name = "symbols",
    .arguments = "[OPTIONS] [FILE]",
    .summary = "The JIT entries of a perf map, jitdump or trace",
    .details = "The columns are START END NAME, separated by tabs, in hex and by address. For a\n"
               "map or dump they are what is live at its end, read as Valgrind reads it; bad\n"
               "lines and records are reported. For a trace they are all that it recorded.\n\n"
               "Examples:\n"
               "  jitreg symbols /tmp/perf-1234.map\n"
               "  jitreg symbols jit-1234.dump | grep fib\n",
    .run = run,
};
