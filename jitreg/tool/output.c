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
#include "pub_core_libcfile.h"
#include "pub_core_libcprint.h"
#include "pub_core_libcproc.h"
#include "pub_core_libcsignal.h"
#include "pub_core_syscall.h"

#include "jitreg/tool/clock.h"
#include "jitreg/tool/options.h"

enum {
    STRIDE_MOST = 8 << 20, /* how far ahead the live area moves */
    NOTES_SHARE = 16,      /* one part in this many of a size limit is kept for late names... */
    NOTES_MOST = 32 << 20, /* ...up to this much */
    NOTES_LEAST = 256,
    LIMIT_FILE_SIZE = 1,
    ERROR_TOO_BIG = 27,
    ERROR_NO_SPACE = 28,
    ERROR_UNSUPPORTED = 95,
};

static struct {
    Int fd;
    bool is_regular;
    bool can_map;
    ULong offset; /* the end of the written chunks */
    uint8_t *live;
    ULong live_offset;
    ULong full_at; /* the most that the disk is known to hold */
    Int full_error;
} file = {.fd = -1};

static _Alignas(8) uint8_t unshared_area[JR_CHUNK_MAX];
static uint8_t sealed[JR_CHUNK_MAX];

const HChar *output_error_text(Int error)
{
    static const struct {
        Int number;
        const HChar *text;
    } more[] = {
        {20, "Not a directory"},           {21, "Is a directory"},
        {ERROR_TOO_BIG, "File too large"}, {ERROR_NO_SPACE, "No space left on device"},
        {30, "Read-only file system"},     {32, "Broken pipe"},
        {36, "File name too long"},        {122, "Disk quota exceeded"},
    };
    for (size_t i = 0; i < JR_COUNT(more); i++) {
        if (more[i].number == error)
            return more[i].text;
    }
    return VG_(strerror)((UWord)error);
}

static Int error_of(SysRes result)
{
    return sr_isError(result) ? (Int)sr_Err(result) : 0;
}

/* The kernel answers a write to a closed pipe with a signal too, which the guest would get. */
static void take_back_sigpipe(void)
{
    vki_sigset_t only;
    vki_siginfo_t unused;
    const struct vki_timespec no_wait = {0, 0};
    VG_(sigemptyset)(&only);
    VG_(sigaddset)(&only, VKI_SIGPIPE);
    VG_(do_syscall4)(__NR_rt_sigtimedwait, (UWord)&only, (UWord)&unused, (UWord)&no_wait,
                     sizeof only);
}

static Int write_at(const uint8_t *bytes, size_t size, ULong offset)
{
    while (size) {
        SysRes result = VG_(do_syscall4)(file.is_regular ? __NR_pwrite64 : __NR_write,
                                         (UWord)file.fd, (UWord)bytes, size, offset);
        if (error_of(result) == VKI_EINTR)
            continue;
        if (error_of(result) == VKI_EPIPE)
            take_back_sigpipe();
        if (sr_isError(result) || !sr_Res(result))
            return sr_isError(result) ? error_of(result) : ERROR_NO_SPACE;
        bytes += sr_Res(result);
        offset += sr_Res(result);
        size -= sr_Res(result);
    }
    return 0;
}

/* Writing past this would send the guest SIGXFSZ. */
static ULong process_limit(void)
{
    struct vki_rlimit limit;
    return file.is_regular && !VG_(getrlimit)(LIMIT_FILE_SIZE, &limit) ? limit.rlim_cur
                                                                       : UINT64_MAX;
}

static void unmap_live(void)
{
    if (file.live)
        VG_(am_munmap_valgrind)((Addr)file.live, JR_CHUNK_MAX);
    file.live = NULL;
}

static Int allocate_up_to(ULong end)
{
    Int error = error_of(
        VG_(do_syscall4)(__NR_fallocate, (UWord)file.fd, 0, file.offset, end - file.offset));
    if (error != ERROR_UNSUPPORTED)
        return error;
    jr_zero(sealed, sizeof sealed);
    return write_at(sealed, sizeof sealed, end - sizeof sealed);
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
        error = end > most ? ERROR_TOO_BIG : allocate_up_to(end);
        if (!error || !stride)
            break;
    }
    file.live_offset = nearest + stride;
    if (error && error != ERROR_TOO_BIG && allocated) {
        file.full_at = allocated;
        file.full_error = error;
    }
    if (!error) {
        SysRes mapped = VG_(am_shared_mmap_file_float_valgrind)(
            JR_CHUNK_MAX, VKI_PROT_READ | VKI_PROT_WRITE, file.fd, (Off64T)file.live_offset);
        file.live = sr_isError(mapped) ? NULL : (uint8_t *)sr_Res(mapped);
    }
    file.can_map = file.live;
}

static JrRoom next_room(size_t needed)
{
    ULong most = process_limit();
    if (file.can_map && (!file.live || file.offset + JR_CHUNK_MAX > file.live_offset))
        move_live_area(most);
    JrRoom room = {.bytes = file.live ? file.live : unshared_area, .reason = JR_END_LIMIT};
    ULong limit = options.max_size;
    if (most < limit || file.full_at < limit) {
        room.reason = JR_END_ERROR;
        room.detail = file.full_at < most ? (uint64_t)file.full_error : ERROR_TOO_BIG;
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
        VG_(umsg)("Warning: cannot write more of the trace: %s.\n", output_error_text(error));
    VG_(umsg)("Recording stops here, and the program runs on. What was written can be read.\n");
}

JrRoom output_exchange(void *context, const uint8_t *chunk, size_t size, size_t needed)
{
    (void)context;
    bool was_running = clock_hold();
    Int error = 0;
    if (chunk) {
        jr_copy(sealed, chunk, size);
        jr_chunk_seal(sealed, size);
        error = file.offset + size > process_limit() ? ERROR_TOO_BIG
                                                     : write_at(sealed, size, file.offset);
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
    struct vg_stat status;
    bool is_special = !sr_isError(VG_(stat)(path, &status)) && !VKI_S_ISREG(status.mode);
    Int flags = (is_special ? VKI_O_WRONLY : VKI_O_RDWR) | (header ? VKI_O_CREAT | VKI_O_TRUNC : 0);
    SysRes opened = VG_(open)(path, flags, 0666);
    if (sr_isError(opened))
        return error_of(opened);
    file.fd = VG_(safe_fd)((Int)sr_Res(opened));
    file.is_regular = file.can_map = !is_special;
    file.offset = header ? sizeof *header : offset;
    file.full_at = UINT64_MAX;
    Int error = 0;
    if (header)
        error = process_limit() < sizeof *header
                    ? ERROR_TOO_BIG
                    : write_at((const uint8_t *)header, sizeof *header, 0);
    if (error)
        output_disown();
    return error;
}

void output_disown(void)
{
    unmap_live();
    if (file.fd >= 0)
        VG_(close)(file.fd);
    file.fd = -1;
}

ULong output_close(void)
{
    if (file.fd >= 0 && file.is_regular)
        VG_(do_syscall2)(__NR_ftruncate, (UWord)file.fd, file.offset);
    output_disown();
    return file.offset;
}
