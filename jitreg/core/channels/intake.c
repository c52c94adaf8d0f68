/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From the bytes of a followed file to entries in the registry.
 *
 * After a fork two processes may write to one file, and each must take only its own names and those
 * for memory that they share. A jitdump's records say who wrote them. A map's lines do not, so the
 * file then speaks only for shared memory, and the rest is parsed from the process's own writes. */
#include "jitreg/core/channels/follow.h"

#include "pub_core_libcproc.h"

static void intake_add(JrFollower *file, const JrSymbol *symbol)
{
    /* Any writer may buffer, so any name may come after its code has run. */
    jr_tally_symbol(&file->tally, symbol, (JrRegistration){.source = file->source, .late = true});
}

static bool intake_concerns_us(const JrFollower *file, uint32_t pid, Addr address)
{
    if (!file->forked || jr_core_is_shared(address))
        return true;
    return file->source == JR_SOURCE_JITDUMP &&
           (pid ? pid == (uint32_t)VG_(getpid)() : !file->inherited);
}

static bool intake_is_split(const JrStream *stream)
{
    return stream->file->forked && stream->source == JR_SOURCE_PERF_MAP && !stream->is_sole;
}

/* It is parsed only to know where its lines or records begin, should it come to be needed. */
static bool intake_is_idle(const JrStream *stream)
{
    return stream->is_written && !stream->is_sole && !intake_is_split(stream);
}

static void intake_symbol(void *context, const JrSymbol *symbol)
{
    JrStream *stream = context;
    if (stream->source == JR_SOURCE_JITDUMP) {
        bool is_ours = intake_concerns_us(stream->file, symbol->pid, symbol->start);
        jr_intake_load(stream, symbol, is_ours ? intake_add : NULL);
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
        jr_core_move(from, to);
}

static void intake_reject(void *context, uint64_t position, const char *cause)
{
    const JrStream *stream = context;
    if (stream->is_written ? !intake_is_idle(stream) : !intake_is_split(stream))
        jr_tally_reject(&stream->file->tally, position, cause);
}

static JrSymbolSink intake_sink(JrStream *stream)
{
    JrSymbolSink sink = {
        .symbol = intake_ignore_symbol, .reject = intake_reject, .context = stream};
    if (intake_is_idle(stream))
        return sink;
    sink.symbol = intake_symbol;
    sink.header = jr_intake_drop_records;
    sink.move = intake_move;
    sink.lines = jr_intake_lines;
    sink.unwind = jr_intake_unwind;
    return sink;
}

void jr_intake_start(JrStream *stream, JrFollower *file, bool is_written)
{
    if (stream->file) {
        jr_jitdump_free(&stream->dump);
        jr_intake_drop_records(stream);
    }
    stream->file = file;
    stream->source = file->pattern ? JR_SOURCE_COUNT : file->source;
    stream->is_written = is_written;
    stream->is_sole = false;
    stream->map.lines = stream->map.held = 0;
    stream->dump = (JrJitdump){.allocator = &jr_core_allocator, .may_lack_header = is_written};
}

/* Of a file that the user gave. A writer that joins another may leave out the header. */
static void intake_tell_format(JrStream *stream, const void *bytes, SizeT size)
{
    JrFollower *file = stream->file;
    bool is_dump =
        jr_is_jitdump(bytes, size) || (stream->is_written && file->source == JR_SOURCE_JITDUMP);
    stream->source = is_dump ? JR_SOURCE_JITDUMP : JR_SOURCE_PERF_MAP;
    if (!stream->is_written || stream->is_sole)
        file->source = stream->source;
}

void jr_intake_feed(JrStream *stream, const void *bytes, SizeT size)
{
    if (stream->source == JR_SOURCE_COUNT)
        intake_tell_format(stream, bytes, size);
    if (!stream->is_written || stream->is_sole)
        stream->file->tally.bytes += size;
    JrSymbolSink sink = intake_sink(stream);
    if (stream->source == JR_SOURCE_JITDUMP)
        jr_jitdump_feed(&stream->dump, &sink, bytes, size);
    else
        jr_perf_map_feed(&stream->map, &sink, bytes, size);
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
