/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From the bytes of a followed file to entries in the registry.
 *
 * After a fork two processes may write to one file, and each must take only its own names and those
 * for memory that they share. A jitdump's records say who wrote them. A map's lines do not, so the
 * file then speaks only for shared memory, and the rest is parsed from the process's own writes. */
#include "jitreg/core/follow.h"

#include "pub_core_libcproc.h"

void jr_tally_symbol(JrTally *tally, const JrSymbol *symbol, JrRegistration how)
{
    how.name = symbol->name;
    how.name_size = symbol->name_size;
    how.start = symbol->start;
    how.end = symbol->end;
    JrRegistryStatus status = jr_core_add(&how);
    if (status == JR_REGISTRY_OK)
        tally->names++;
    else
        jr_tally_reject(tally, 0, jr_registry_cause(status));
}

void jr_tally_reject(JrTally *tally, uint64_t position, const HChar *cause)
{
    if (tally->rejected++ > 0)
        return;
    tally->first_position = position;
    tally->first_cause = cause;
}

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

static void intake_symbol(void *file, const JrSymbol *symbol)
{
    bool is_ours = intake_concerns_us(file, symbol->pid, symbol->start);
    if (((JrFollower *)file)->source == JR_SOURCE_JITDUMP)
        jr_intake_load(file, symbol, is_ours ? intake_add : NULL);
    else if (is_ours)
        intake_add(file, symbol);
}

static void intake_own_symbol(void *file, const JrSymbol *symbol)
{
    if (!jr_core_is_shared(symbol->start))
        intake_add(file, symbol);
}

static void intake_move(void *file, uint32_t pid, uint64_t from, uint64_t to)
{
    if (intake_concerns_us(file, pid, from))
        jr_core_move(from, to);
}

static void intake_reject(void *file, uint64_t position, const char *cause)
{
    jr_tally_reject(&((JrFollower *)file)->tally, position, cause);
}

static void intake_ignore(void *file, uint64_t position, const char *cause)
{
    (void)file, (void)position, (void)cause;
}

static bool intake_is_split(const JrFollower *file)
{
    return file->forked && file->source == JR_SOURCE_PERF_MAP;
}

static JrSymbolSink intake_sink(JrFollower *file)
{
    return (JrSymbolSink){
        .symbol = intake_symbol,
        .reject = intake_is_split(file) ? intake_ignore : intake_reject,
        .move = intake_move,
        .lines = jr_intake_lines,
        .unwind = jr_intake_unwind,
        .context = file,
    };
}

static JrSymbolSink intake_own_sink(JrFollower *file)
{
    return (JrSymbolSink){.symbol = intake_own_symbol, .reject = intake_reject, .context = file};
}

void jr_intake_feed(JrFollower *file, const void *bytes, SizeT size)
{
    if (file->source == JR_SOURCE_COUNT)
        file->source = jr_is_jitdump(bytes, size) ? JR_SOURCE_JITDUMP : JR_SOURCE_PERF_MAP;
    file->tally.bytes += size;
    JrSymbolSink sink = intake_sink(file);
    if (file->source == JR_SOURCE_JITDUMP)
        jr_jitdump_feed(&file->dump, &sink, bytes, size);
    else
        jr_perf_map_feed(&file->map, &sink, bytes, size);
}

void jr_intake_own(JrFollower *file, Addr bytes, SizeT size)
{
    static HChar block[4096];
    JrSymbolSink sink = intake_own_sink(file);
    for (SizeT done = 0; intake_is_split(file) && done < size; done += sizeof block) {
        SizeT part = VG_MIN(size - done, sizeof block);
        if (jr_core_read_guest(block, bytes + done, part))
            jr_perf_map_feed(&file->own_lines, &sink, block, part);
    }
}

void jr_intake_restart(JrFollower *file)
{
    file->map.lines = file->map.held = 0;
    file->own_lines.lines = file->own_lines.held = 0;
    jr_jitdump_free(&file->dump);
    jr_intake_drop_records(file);
    if (file->pattern)
        file->source = JR_SOURCE_COUNT;
}

void jr_intake_pause(JrFollower *file)
{
    static JrPerfMap copy;
    const JrPerfMap *map = intake_is_split(file) ? &file->own_lines : &file->map;
    if (map->held == 0 || file->inherited)
        return;
    copy = *map;
    JrTally before = file->tally;
    JrSymbolSink sink = intake_is_split(file) ? intake_own_sink(file) : intake_sink(file);
    jr_perf_map_finish(&copy, &sink);
    file->tally = before;
}

void jr_intake_finish(JrFollower *file)
{
    /* An ancestor may be in the middle of a line. */
    if (file->inherited)
        return;
    JrSymbolSink sink = intake_is_split(file) ? intake_own_sink(file) : intake_sink(file);
    jr_perf_map_finish(intake_is_split(file) ? &file->own_lines : &file->map, &sink);
    jr_jitdump_finish(&file->dump, &sink);
}
