/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Takes the encoder's chunks to a file.
 *
 * The encoder fills one small shared mapping of the file, the live area, again and again; a full
 * chunk is then written to its place. That costs far fewer page faults than mapping the whole file.
 * The live area keeps ahead of the written chunks, and all blocks up to its end are allocated, so
 * a full disk usually shows when it moves on, while there is still room for late names. */
#include "jitreg/tool/output/chunks.h"

#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"

#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/clock.h"
#include "jitreg/tool/core_access.h"
#include "jitreg/tool/options.h"

enum {
    STRIDE_MOST = 8 << 20, /* how far ahead the live area moves */
    FACTS_SHARE = 16,      /* one part in this many of a size limit is kept for late names... */
    FACTS_MOST = 32 << 20, /* ...up to this much */
    FACTS_LEAST = 256,
};

static File *file;
static Chunks *chunks;
static Bool is_streaming;
static ULong full_at; /* the most that the disk is known to hold */
static Int full_error;

static struct {
    uint8_t *bytes;
    ULong offset;
    volatile bool is_wanted;
    volatile Int error; /* why its contents were lost */
} live;

static _Alignas(8) uint8_t unshared_area[JR_CHUNK_MAX];
static _Alignas(8) uint8_t sealed[JR_CHUNK_MAX];
static _Alignas(8) uint8_t ending[JR_CHUNK_MAX]; /* a chunk that is being cut down to fit */

static void unmap_live(void)
{
    if (live.bytes)
        core_unmap(live.bytes, JR_CHUNK_MAX);
    live.bytes = NULL;
}

/* A store faults if the file was truncated, or if its file system finds no block for the page, as
 * one that copies on write may at any time. The chunk goes on in private memory, and in the second
 * case loses nothing: writing it will show whether there is a failure, and which. */
static Bool mend_live_area(Addr address)
{
    if (!live.bytes || address - (Addr)live.bytes >= JR_CHUNK_MAX ||
        sr_isError(CORE_SYSCALL(__NR_mmap, (UWord)live.bytes, JR_CHUNK_MAX,
                                VKI_PROT_READ | VKI_PROT_WRITE,
                                VKI_MAP_PRIVATE | VKI_MAP_ANONYMOUS | VKI_MAP_FIXED, (UWord)-1, 0)))
        return False;
    live.is_wanted = false;
    if (!file_read(file, live.bytes, JR_CHUNK_MAX, live.offset))
        live.error = VKI_EIO;
    return True;
}

/* Without a live area, chunks are filled in private memory, and a kill loses the last one. */
static void move_live_area(void)
{
    ULong allocated = live.bytes ? live.offset + JR_CHUNK_MAX : 0;
    ULong nearest = VG_ROUNDUP(chunks->end + JR_CHUNK_MAX, JR_CHUNK_MAX);
    ULong stride = VG_ROUNDDN(VG_MIN(chunks->end, STRIDE_MOST), JR_CHUNK_MAX);
    unmap_live();
    Int error = 0;
    for (;; stride = VG_ROUNDDN(stride / 2, JR_CHUNK_MAX)) {
        error = file_allocate(file, chunks->end, nearest + stride + JR_CHUNK_MAX);
        if (!error || !stride)
            break;
    }
    live.offset = nearest + stride;
    if (error && error != FILE_TOO_BIG && allocated) {
        full_at = allocated;
        full_error = error;
    }
    if (!error)
        live.bytes = core_map_file(file->fd, live.offset, JR_CHUNK_MAX);
    live.is_wanted = live.bytes;
}

static JrRoom next_room(size_t needed)
{
    if (!live.is_wanted)
        unmap_live();
    else if (!live.bytes || chunks->end + JR_CHUNK_MAX > live.offset)
        move_live_area();
    JrRoom room = {.bytes = live.bytes ? live.bytes : unshared_area, .reason = JR_END_LIMIT};
    ULong most = file_size_limit(file);
    ULong limit = options.max_size;
    if (most < limit || full_at < limit) {
        room.reason = JR_END_ERROR;
        room.detail = full_at < most ? (uint64_t)full_error : FILE_TOO_BIG;
        limit = VG_MIN(full_at, most);
    }
    ULong left = limit > chunks->end ? limit - chunks->end : 0;
    ULong kept = VG_MAX(VG_MIN(limit / FACTS_SHARE, FACTS_MOST), FACTS_LEAST);
    room.facts_only = left < kept + needed;
    left -= room.facts_only ? 0 : kept;
    room.size = VG_MIN(left, JR_CHUNK_MAX);
    return room;
}

/* Counts of instructions repeat with the calls. Times do not, so that searching them is wasted. */
static Bool calls_repeat(void)
{
    return options.clock == JR_CLOCK_INSTR &&
           (options.mode == JR_MODE_TRACE || options.mode == JR_MODE_RING);
}

static Int write_sealed(const uint8_t *chunk, size_t size, ULong offset)
{
    if (calls_repeat())
        size = jr_chunk_compress(sealed, chunk, size);
    else
        jr_copy(sealed, chunk, size);
    jr_chunk_seal(sealed, size);
    Int error = file_write(file, sealed, size, offset);
    if (!error)
        *chunks = (Chunks){offset + size, offset, chunks->state};
    return error;
}

/* Writes as much of `ending` as will go, followed by the ending. The steps are small, because the
 * last part may be the one that does not compress. */
static Bool write_what_fits(size_t size, ULong offset, const JrRoom *stop)
{
    for (size_t most = JR_CHUNK_MAX; most >= JR_CHUNK_LEAST; most = size - size / 64 - 1) {
        size = jr_chunk_end(ending, size, most, stop->reason, stop->detail);
        if (!write_sealed(ending, size, offset))
            return True;
    }
    return False;
}

/* Ends the file with the cause, in place of the chunk in `ending` unless `size` is 0, or else at
 * the cost of some of the last one. */
static void end_file_early(size_t size, const JrRoom *stop)
{
    unmap_live();
    file_truncate(file, chunks->end);
    if (size && write_what_fits(size, chunks->end, stop))
        return;
    size = chunks->end - chunks->last;
    if (!chunks->last || size > JR_CHUNK_MAX)
        return;
    size = file_read(file, sealed, size, chunks->last) ? jr_chunk_expand(ending, sealed, size) : 0;
    /* A last chunk that is cut short at least cannot pass for the end of a whole recording. */
    if (!size || !write_what_fits(size, chunks->last, stop))
        chunks->end--;
}

/* A guest that forbids itself to write, with RLIMIT_FSIZE, still lets us store to the live area. So
 * the file stays as a kill would leave it, but with the cause. */
static void end_in_live_area(size_t size, const JrRoom *stop)
{
    jr_chunk_end(live.bytes, size, JR_CHUNK_MAX, stop->reason, stop->detail);
    chunks->end = live.offset + JR_CHUNK_MAX;
}

static void warn_of_stop(const JrRoom *stop)
{
    if (stop->reason == JR_END_LIMIT)
        VG_(umsg)("Warning: the trace has reached its size limit, --max-size=%llu.\n",
                  options.max_size);
    else
        file_warn(file, (Int)stop->detail);
    if (is_streaming)
        VG_(umsg)("Recording stops here, and the program runs on.%s\n",
                  chunks->end ? " What was written can be read." : "");
}

/* Gives a room without bytes if it fails. */
static JrRoom store(const uint8_t *chunk, size_t size)
{
    Int error = file_check(file);
    if (error) {
        chunks->end = 0;
    } else if (live.error) {
        error = live.error;
        size = 0;
    } else {
        error = write_sealed(chunk, size, chunks->end);
        if (error)
            jr_copy(ending, chunk, size);
    }
    if (!error)
        return (JrRoom){.bytes = unshared_area};
    JrRoom stop = {.facts_only = true, .reason = JR_END_ERROR, .detail = (uint64_t)error};
    if (error == FILE_TOO_BIG && live.bytes && live.is_wanted)
        end_in_live_area(size, &stop);
    else if (chunks->end && file->is_regular)
        end_file_early(size, &stop);
    return stop;
}

JrRoom chunks_exchange(void *context, const uint8_t *chunk, size_t size, size_t needed)
{
    (void)context;
    if (chunks->state == CHUNKS_FAILED)
        return (JrRoom){0};
    bool was_running = clock_hold();
    JrRoom room = chunk ? store(chunk, size) : (JrRoom){.bytes = unshared_area};
    if (room.bytes && needed) {
        room = next_room(needed);
        if (room.size < JR_CHUNK_LEAST && chunks->state == CHUNKS_WHOLE)
            end_file_early(0, &room);
        if (room.size < JR_CHUNK_LEAST)
            room.bytes = NULL;
    }
    if (room.facts_only && chunks->state == CHUNKS_WHOLE) {
        warn_of_stop(&room);
        chunks->state = CHUNKS_FACTS_ONLY;
    }
    if (!room.bytes)
        chunks->state = CHUNKS_FAILED;
    if (was_running)
        clock_release();
    return room;
}

void chunks_begin(File *given_file, Chunks *given_chunks, Bool survives_kill)
{
    file = given_file;
    chunks = given_chunks;
    is_streaming = survives_kill;
    full_at = UINT64_MAX;
    live.is_wanted = survives_kill && file->is_regular;
    live.error = 0;
    VG_(jit_mend_bus_errors)(mend_live_area);
}

void chunks_disown(void)
{
    unmap_live();
}

void chunks_end(void)
{
    unmap_live();
    if (chunks->end && !file_check(file))
        file_truncate(file, chunks->end);
}
