/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The bytes of the trace file.
 *
 * The encoder fills one small shared mapping of the file, the live area, again and again; a full
 * chunk is then written to its place. That costs far fewer page faults than mapping the whole file.
 * The live area keeps ahead of the written chunks, and all blocks up to its end are allocated, so
 * a full disk shows when it moves on, while there is still room to say so. */
#include "jitreg/tool/output.h"

#include "pub_core_vki.h"
#include "pub_core_vkiscnums.h"

#include "pub_core_aspacemgr.h"
#include "pub_core_libcbase.h"
#include "pub_core_libcprint.h"
#include "pub_core_libcproc.h"
#include "pub_core_syscall.h"

#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/clock.h"
#include "jitreg/tool/io.h"
#include "jitreg/tool/options.h"

enum {
    STRIDE_MOST = 8 << 20, /* how far ahead the live area moves */
    NOTES_SHARE = 16,      /* one part in this many of a size limit is kept for late names... */
    NOTES_MOST = 32 << 20, /* ...up to this much */
    NOTES_LEAST = 256,
    ERROR_UNSUPPORTED = 95,
};

static struct {
    IoFile io;
    bool can_map;
    ULong offset; /* the end of the written chunks */
    uint8_t *live;
    ULong live_offset;
    ULong full_at; /* the most that the disk is known to hold */
    Int full_error;
    volatile bool was_cut; /* by someone else */
} file = {.io.fd = -1};

static _Alignas(8) uint8_t unshared_area[JR_CHUNK_MAX];
static uint8_t sealed[JR_CHUNK_MAX];

static void unmap_live(void)
{
    if (file.live)
        VG_(am_munmap_valgrind)((Addr)file.live, JR_CHUNK_MAX);
    file.live = NULL;
}

/* Whoever truncates the file takes the live area's pages away. */
static Bool mend_live_area(Addr address)
{
    if (!file.live || address - (Addr)file.live >= JR_CHUNK_MAX)
        return False;
    file.was_cut = true;
    return !sr_isError(
        VG_(do_syscall6)(__NR_mmap, (UWord)file.live, JR_CHUNK_MAX, VKI_PROT_READ | VKI_PROT_WRITE,
                         VKI_MAP_PRIVATE | VKI_MAP_ANONYMOUS | VKI_MAP_FIXED, (UWord)-1, 0));
}

static Int allocate_up_to(ULong end)
{
    Int error = io_error_of(
        VG_(do_syscall4)(__NR_fallocate, (UWord)file.io.fd, 0, file.offset, end - file.offset));
    if (error != ERROR_UNSUPPORTED)
        return error;
    jr_zero(sealed, sizeof sealed);
    return io_write(&file.io, sealed, sizeof sealed, end - sizeof sealed);
}

/* Without a live area, chunks are filled in private memory, and a kill loses the last one. */
static void move_live_area(ULong most)
{
    ULong allocated = file.live ? file.live_offset + JR_CHUNK_MAX : 0;
    ULong nearest = VG_ROUNDUP(file.offset + JR_CHUNK_MAX, JR_CHUNK_MAX);
    ULong stride = VG_ROUNDDN(file.offset < STRIDE_MOST ? file.offset : STRIDE_MOST, JR_CHUNK_MAX);
    unmap_live();
    Int error = 0;
    for (;; stride = VG_ROUNDDN(stride / 2, JR_CHUNK_MAX)) {
        ULong end = nearest + stride + JR_CHUNK_MAX;
        error = end > most ? IO_TOO_BIG : allocate_up_to(end);
        if (!error || !stride)
            break;
    }
    file.live_offset = nearest + stride;
    if (error && error != IO_TOO_BIG && allocated) {
        file.full_at = allocated;
        file.full_error = error;
    }
    if (!error) {
        SysRes mapped = VG_(am_shared_mmap_file_float_valgrind)(
            JR_CHUNK_MAX, VKI_PROT_READ | VKI_PROT_WRITE, file.io.fd, (Off64T)file.live_offset);
        file.live = sr_isError(mapped) ? NULL : (uint8_t *)sr_Res(mapped);
    }
    file.can_map = file.live;
}

static JrRoom next_room(size_t needed)
{
    ULong most = io_size_limit(&file.io);
    if (file.can_map && (!file.live || file.offset + JR_CHUNK_MAX > file.live_offset))
        move_live_area(most);
    JrRoom room = {.bytes = file.live ? file.live : unshared_area, .reason = JR_END_LIMIT};
    ULong limit = options.max_size;
    if (most < limit || file.full_at < limit) {
        room.reason = JR_END_ERROR;
        room.detail = file.full_at < most ? (uint64_t)file.full_error : IO_TOO_BIG;
        limit = file.full_at < most ? file.full_at : most;
    }
    ULong left = limit > file.offset ? limit - file.offset : 0;
    ULong kept = limit / NOTES_SHARE < NOTES_MOST ? limit / NOTES_SHARE : NOTES_MOST;
    kept = kept < NOTES_LEAST ? NOTES_LEAST : kept;
    room.notes_only = left < kept + needed;
    left -= room.notes_only ? 0 : kept;
    room.size = left < JR_CHUNK_MAX ? left : JR_CHUNK_MAX;
    return room;
}

static void warn_of_stop(JrEnd reason, Int error)
{
    static Int warned_in;
    if (warned_in == VG_(getpid)())
        return;
    warned_in = VG_(getpid)();
    if (reason == JR_END_LIMIT)
        VG_(umsg)("Warning: the trace has reached its size limit, --max-size=%llu.\n",
                  options.max_size);
    else
        VG_(umsg)("Warning: cannot write more of the trace: %s.\n", io_error_text(error));
    VG_(umsg)("Recording stops here, and the program runs on.%s\n",
              error == IO_CUT ? "" : " What was written can be read.");
}

JrRoom output_exchange(void *context, const uint8_t *chunk, size_t size, size_t needed)
{
    (void)context;
    bool was_running = clock_hold();
    Int error = 0;
    if (chunk) {
        jr_copy(sealed, chunk, size);
        jr_chunk_seal(sealed, size);
        error = file.was_cut ? IO_CUT : io_write(&file.io, sealed, size, file.offset);
        file.offset += error ? 0 : size;
    }
    JrRoom room = {.notes_only = error, .reason = JR_END_ERROR, .detail = (uint64_t)error};
    if (!error && needed)
        room = next_room(needed);
    if (room.notes_only)
        warn_of_stop(room.reason, (Int)room.detail);
    if (was_running)
        clock_release();
    return room;
}

Int output_open(const HChar *path, const JrFileHeader *header, ULong offset)
{
    Int error = io_open(&file.io, path, header != NULL);
    file.can_map = file.io.is_regular;
    file.offset = header ? sizeof *header : offset;
    file.full_at = UINT64_MAX;
    file.was_cut = false;
    VG_(jit_mend_bus_errors)(mend_live_area);
    if (header && !error)
        error = io_write(&file.io, header, sizeof *header, 0);
    if (error)
        output_disown();
    return error;
}

void output_disown(void)
{
    unmap_live();
    io_close(&file.io);
}

ULong output_close(void)
{
    if (file.was_cut)
        file.offset = 0;
    else
        io_truncate(&file.io, file.offset);
    output_disown();
    return file.offset;
}
