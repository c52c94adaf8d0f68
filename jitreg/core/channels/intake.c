/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From the bytes of a followed file to entries in the registry.
 *
 * After a fork two processes may write to one file, and each must take only its own names and those
 * for memory that they share. A jitdump's records say who wrote them. A map's lines do not, so the
 * file then speaks only for shared memory, and the rest is parsed from the process's own writes. */
#include "jitreg/core/channels/intake.h"

#include "pub_core_libcproc.h"

#include "jitreg/core/host/heap.h"
#include "jitreg/core/host/mappings.h"
#include "jitreg/core/names/channel.h"
#include "jitreg/core/names/names.h"

static const JrDumpTableReader *intake_tables;
static JrSource intake_map_source, intake_dump_source;

void jr_intake_set_sources(JrSource perf_map, JrSource jitdump)
{
    intake_map_source = perf_map;
    intake_dump_source = jitdump;
}

void jr_intake_set_table_reader(const JrDumpTableReader *reader)
{
    intake_tables = reader;
}

static JrAddition intake_add(JrIntake *file, const JrSymbol *symbol)
{
    JrSource source = file->format == JR_FILE_JITDUMP ? intake_dump_source : intake_map_source;
    /* Any writer may buffer, so any name may come after its code has run. */
    return jr_names_add_symbol(&file->tally, symbol,
                               (JrRegistration){.source = source, .late = true});
}

static bool intake_concerns_us(const JrIntake *file, uint32_t pid, Addr address)
{
    if (!file->forked || jr_core_is_shared(address))
        return true;
    return file->format == JR_FILE_JITDUMP &&
           (pid ? pid == (uint32_t)VG_(getpid)() : !file->inherited);
}

static bool intake_is_split(const JrStream *stream)
{
    return stream->file->forked && stream->format == JR_FILE_PERF_MAP && !stream->is_sole;
}

/* It is parsed only to know where its lines or records begin, should it come to be needed. */
static bool intake_is_idle(const JrStream *stream)
{
    return stream->is_written && !stream->is_sole && !intake_is_split(stream);
}

static void intake_symbol(void *context, const JrSymbol *symbol)
{
    JrStream *stream = context;
    if (stream->format == JR_FILE_JITDUMP) {
        bool is_ours = intake_concerns_us(stream->file, symbol->pid, symbol->start);
        if (intake_tables)
            intake_tables->load(stream->file, &stream->tables, symbol, is_ours ? intake_add : NULL);
        else if (is_ours)
            intake_add(stream->file, symbol);
    } else if (!intake_is_split(stream) || stream->is_written != jr_core_is_shared(symbol->start)) {
        intake_add(stream->file, symbol);
    }
}

static void intake_ignore_symbol(void *context, const JrSymbol *symbol)
{
    (void)context, (void)symbol;
}

static void intake_move(void *context, uint32_t pid, uint64_t from, uint64_t to)
{
    if (intake_concerns_us(((JrStream *)context)->file, pid, from))
        jr_names_move(from, to);
}

static void intake_reject(void *context, uint64_t position, const char *cause)
{
    const JrStream *stream = context;
    if (stream->is_written ? !intake_is_idle(stream) : !intake_is_split(stream))
        jr_tally_reject(&stream->file->tally, position, cause);
}

static void intake_lines(void *context, JrCursor body)
{
    JrStream *stream = context;
    if (intake_tables)
        intake_tables->lines(stream->file, &stream->tables, body);
}

static void intake_unwind(void *context, JrCursor body)
{
    JrStream *stream = context;
    if (intake_tables)
        intake_tables->unwind(stream->file, &stream->tables, body);
}

static void intake_drop_tables(void *context)
{
    JrStream *stream = context;
    if (stream->tables)
        intake_tables->drop(stream->file, &stream->tables);
}

void jr_intake_swap_tables(JrStream *a, JrStream *b)
{
    void *tables = a->tables;
    a->tables = b->tables;
    b->tables = tables;
}

static JrSymbolSink intake_sink(JrStream *stream)
{
    JrSymbolSink sink = {
        .symbol = intake_ignore_symbol, .reject = intake_reject, .context = stream};
    if (intake_is_idle(stream))
        return sink;
    sink.symbol = intake_symbol;
    sink.header = intake_drop_tables;
    sink.move = intake_move;
    sink.lines = intake_lines;
    sink.unwind = intake_unwind;
    return sink;
}

void jr_intake_start(JrStream *stream, JrIntake *file, bool is_written)
{
    if (stream->file) {
        jr_jitdump_free(&stream->dump);
        intake_drop_tables(stream);
    }
    stream->file = file;
    stream->format = file->pattern ? JR_FILE_UNKNOWN : file->format;
    stream->is_written = is_written;
    stream->is_sole = false;
    stream->map.lines = stream->map.held = 0;
    stream->dump = (JrJitdump){.allocator = &jr_core_allocator, .may_lack_header = is_written};
}

/* Of a file that the user gave. A writer that joins another may leave out the header. */
static void intake_tell_format(JrStream *stream, const void *bytes, SizeT size)
{
    JrIntake *file = stream->file;
    bool is_dump =
        jr_is_jitdump(bytes, size) || (stream->is_written && file->format == JR_FILE_JITDUMP);
    stream->format = is_dump ? JR_FILE_JITDUMP : JR_FILE_PERF_MAP;
    if (!stream->is_written || stream->is_sole)
        file->format = stream->format;
}

void jr_intake_feed(JrStream *stream, const void *bytes, SizeT size)
{
    if (stream->format == JR_FILE_UNKNOWN)
        intake_tell_format(stream, bytes, size);
    if (!stream->is_written || stream->is_sole)
        stream->file->tally.bytes += size;
    JrSymbolSink sink = intake_sink(stream);
    if (stream->format == JR_FILE_JITDUMP)
        jr_jitdump_feed(&stream->dump, &sink, bytes, size);
    else
        jr_perf_map_feed(&stream->map, intake_is_idle(stream) ? NULL : &sink, bytes, size);
}

/* Whether an unfinished line or record may be another process's, which is still to finish it. */
static bool intake_may_go_on(const JrStream *stream)
{
    return stream->file->inherited || (!stream->is_written && intake_is_split(stream));
}

void jr_intake_pause(JrStream *stream)
{
    static JrPerfMap copy;
    if (stream->map.held == 0 || intake_may_go_on(stream))
        return;
    copy = stream->map;
    JrTally before = stream->file->tally;
    JrSymbolSink sink = intake_sink(stream);
    jr_perf_map_finish(&copy, &sink);
    stream->file->tally = before;
}

void jr_intake_finish(JrStream *stream)
{
    if (intake_may_go_on(stream))
        return;
    JrSymbolSink sink = intake_sink(stream);
    jr_perf_map_finish(&stream->map, &sink);
    jr_jitdump_finish(&stream->dump, &sink);
}
