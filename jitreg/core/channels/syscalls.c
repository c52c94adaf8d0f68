/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Picking out the guest's system calls that bear on generated code.
 *
 * Reading a file just after each write keeps its names in order with the code that runs. What is
 * written in any other way is found by VG_(jit_poll). */
#include "jitreg/core/pub_core_jit.h"

#include "pub_core_vki.h"
#include "pub_core_vkiscnums.h"

#include "jitreg/core/channels/files.h"
#include "jitreg/core/channels/setup.h"
#include "jitreg/core/channels/writers.h"
#include "jitreg/core/host/care.h"
#include "jitreg/core/host/guest.h"
#include "jitreg/core/host/makers.h"
#include "jitreg/core/host/mappings.h"
#include "jitreg/core/host/sealed.h"
#include "jitreg/core/names/events.h"

/* Linux's, which Valgrind's headers lack. */
enum {
    SYSCALL_MAP_STACK = 0x20000
};

/* The C library maps a thread's stack, and then sets its protection, which may include execution.
 */
static Addr syscall_last_stack_end;

static void syscall_made_executable(Addr start, SizeT size, UWord protection)
{
    Addr end = start + size;
    if (!(protection & VKI_PROT_GROWSDOWN) && end != syscall_last_stack_end)
        jr_events_tell((JrNameEvent){.kind = JR_ON_EXECUTABLE, .start = start, .end = end});
}

static void syscall_opened(Int fd, UWord flags)
{
    if (!(flags & (VKI_O_WRONLY | VKI_O_RDWR)))
        return;
    jr_sealed_opened(fd);
    jr_files_opened(fd, (flags & VKI_O_APPEND) != 0);
    jr_setup_opened(fd);
}

static void syscall_mapped(Addr start, const UWord *arg)
{
    jr_core_note_mapping(start, arg[1], (arg[3] & VKI_MAP_SHARED) != 0);
    jr_sealed_mapped(start, arg[1]);
    if (arg[3] & SYSCALL_MAP_STACK)
        syscall_last_stack_end = start + arg[1];
    else if (start + arg[1] == syscall_last_stack_end)
        syscall_last_stack_end = 0;
    if (jr_care_note_mapping(start, arg[1], arg[2]))
        syscall_made_executable(start, arg[1], arg[2]);
    jr_makers_note_protection(start, arg[1], arg[2]);
    /* This is how a jitdump is announced to perf. */
    if ((arg[2] & VKI_PROT_EXEC) && !(arg[3] & VKI_MAP_ANONYMOUS))
        jr_files_announced((Int)arg[4]);
}

static void syscall_mapped_by_mmap(Addr start, const UWord *arg)
{
#if defined(VGA_x86) || defined(VGA_s390x)
    /* Here it takes its arguments in memory. */
    UWord in_memory[6];
    if (jr_core_read_guest(in_memory, arg[0], sizeof in_memory))
        syscall_mapped(start, in_memory);
#else
    syscall_mapped(start, arg);
#endif
}

#ifdef __NR__llseek
static void syscall_sought_far(Int fd, Addr result)
{
    Long position = 0;
    if (jr_core_read_guest(&position, result, sizeof position))
        jr_writers_sought(fd, position);
}
#endif

static void syscall_wrote(Word number, const UWord *arg, SizeT size)
{
    JrGuestWrite write = {
        .data = arg[1],
        .size = size,
        .position = number == __NR_write || number == __NR_writev ? -1 : (Word)arg[3],
        .is_vector = number != __NR_write && number != __NR_pwrite64,
    };
    jr_writers_wrote((Int)arg[0], &write);
}

/* The calls that newer architectures do without. */
static void syscall_notify_legacy(Word number, const UWord *arg, UWord value)
{
#if defined(__NR_open)
    if (number == __NR_open || number == __NR_creat)
        syscall_opened((Int)value, number == __NR_open ? arg[1] : VKI_O_WRONLY);
    else if (number == __NR_dup2)
        jr_writers_copied((Int)arg[0], (Int)value);
    else if (number == __NR_rename)
        VG_(jit_poll)();
#else
    (void)number, (void)arg, (void)value;
#endif
}

void VG_(jit_notify_syscall)(Word number, const UWord *arg, SysRes result)
{
    /* These two may fail at a hole in their range, when they have done part of their work. */
    if (number == __NR_madvise)
        jr_sealed_advised(arg[0], arg[1], arg[2]);
    else if (number == __NR_mprotect && sr_isError(result))
        jr_sealed_exempt(arg[0], arg[1]);
    if (sr_isError(result))
        return;
    UWord value = sr_Res(result);
    switch (number) {
    case __NR_mmap:
        syscall_mapped_by_mmap(value, arg);
        break;
#ifdef __NR_mmap2
    case __NR_mmap2:
        syscall_mapped(value, arg);
        break;
#endif
    case __NR_mprotect:
#ifdef __NR_pkey_mprotect
    case __NR_pkey_mprotect:
#endif
        if (jr_care_note_protection(arg[0], arg[1], arg[2]))
            syscall_made_executable(arg[0], arg[1], arg[2]);
        jr_makers_note_protection(arg[0], arg[1], arg[2]);
        break;
    case __NR_mremap:
        jr_core_note_mapping(value, arg[2], jr_core_is_shared(arg[0]));
        jr_sealed_moved(value, arg[2], arg[0]);
        break;
    case __NR_openat:
        syscall_opened((Int)value, arg[2]);
        break;
#ifdef __NR_openat2
    case __NR_openat2:
        syscall_opened((Int)value, VG_(fcntl)((Int)value, VKI_F_GETFL, 0));
        break;
#endif
    case __NR_write:
    case __NR_writev:
    case __NR_pwrite64:
    case __NR_pwritev:
    case __NR_pwritev2:
        syscall_wrote(number, arg, value);
        break;
    case __NR_lseek:
        jr_writers_sought((Int)arg[0], (Long)value);
        break;
#ifdef __NR__llseek
    case __NR__llseek:
        syscall_sought_far((Int)arg[0], arg[3]);
        break;
#endif
#ifdef __NR_fcntl64
    case __NR_fcntl64:
#endif
    case __NR_fcntl:
        if (arg[1] == VKI_F_DUPFD || arg[1] == VKI_F_DUPFD_CLOEXEC)
            jr_writers_copied((Int)arg[0], (Int)value);
        break;
    case __NR_dup:
    case __NR_dup3:
        jr_writers_copied((Int)arg[0], (Int)value);
        break;
    case __NR_close:
        jr_writers_closed((Int)arg[0]);
        break;
    case __NR_ftruncate:
    case __NR_truncate:
#ifdef __NR_truncate64
    case __NR_ftruncate64:
    case __NR_truncate64:
#endif
#ifdef __NR_renameat
    case __NR_renameat:
#endif
    case __NR_renameat2:
        VG_(jit_poll)();
        break;
    default:
        syscall_notify_legacy(number, arg, value);
    }
}
