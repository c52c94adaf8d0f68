/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Copying from the guest under a catcher of faults. */
#include "jitreg/core/host/guest.h"

#include "pub_core_vki.h"

#include "pub_core_aspacemgr.h"
#include "pub_core_libcbase.h"
#include "pub_core_libcsetjmp.h"
#include "pub_core_libcsignal.h"
#include "pub_core_scheduler.h"
#include "pub_tool_signals.h"

#include "jitreg/base/bytes.h"
#include "jitreg/base/text.h"
#include "jitreg/core/pub_tool_jit.h"

static VG_MINIMAL_JMP_BUF(guest_fault_exit);

/* A mapped page still faults if it lies past the end of its file, or is a guard page. */
static void guest_catch_fault(Int signal, Addr address)
{
    (void)address;
    if (signal != VKI_SIGSEGV && signal != VKI_SIGBUS)
        return;
    /* Jumping out of the handler would leave its signals blocked. */
    static const Int kinds[] = {VKI_SIGSEGV, VKI_SIGBUS,  VKI_SIGFPE,
                                VKI_SIGILL,  VKI_SIGTRAP, VKI_SIGSYS};
    vki_sigset_t faults;
    VG_(sigemptyset)(&faults);
    for (SizeT i = 0; i < sizeof kinds / sizeof *kinds; i++)
        VG_(sigaddset)(&faults, kinds[i]);
    VG_(sigprocmask)(VKI_SIG_UNBLOCK, &faults, NULL);
#if defined(VGA_amd64) || defined(VGA_x86)
    /* Nor would it bring back the precision that translated code runs with, which is checked. */
    static const UShort double_precision = 0x027F;
    if (VG_(in_generated_code))
        __asm__ volatile("fldcw %0" : : "m"(double_precision));
#endif
    VG_MINIMAL_LONGJMP(guest_fault_exit);
}

/* Copies up to `size` bytes, stopping at one that cannot be read, or after a NUL if `is_text`.
 * Gives how many it copied. */
static SizeT guest_copy(HChar *to, Addr from, SizeT size, bool is_text)
{
    static volatile SizeT copied;
    static fault_catcher_t previous;
    copied = 0;
    previous = VG_(set_fault_catcher)(guest_catch_fault);
    if (VG_MINIMAL_SETJMP(guest_fault_exit) == 0) {
        for (SizeT i = 0; i < size; i = copied) {
            Addr at = from + i;
            if ((i == 0 || VG_IS_PAGE_ALIGNED(at)) &&
                !VG_(am_is_valid_for_client)(at, 1, VKI_PROT_READ))
                break;
            /* An aligned word lies within one page. */
            if (!is_text && at % sizeof(UWord) == 0 && size - i >= sizeof(UWord)) {
                UWord word = *(const volatile UWord *)at;
                jr_copy(to + i, &word, sizeof word);
                copied = i + sizeof word;
                continue;
            }
            to[i] = *(const volatile HChar *)at;
            copied = i + 1;
            if (is_text && !to[i])
                break;
        }
    }
    VG_(set_fault_catcher)(previous);
    return copied;
}

bool jr_core_read_guest(void *to, Addr from, SizeT size)
{
    return guest_copy(to, from, size, false) == size;
}

const HChar *jr_core_read_name(Addr a, SizeT *size, const HChar **cause)
{
    /* jr_text_cut looks three bytes past the limit. */
    static HChar raw[JR_NAME_MAX + 3];
    SizeT copied = a ? guest_copy(raw, a, sizeof raw, true) : 0;
    bool ended = copied > 0 && !raw[copied - 1];
    *size = ended ? copied - 1 : copied;
    if (!a)
        *cause = "NULL";
    else if (!ended && copied < JR_NAME_MAX)
        *cause = "unreadable";
    else if (*size == 0)
        *cause = "empty";
    else
        return raw;
    return NULL;
}

const HChar *VG_(jit_read_string)(Addr a, const HChar **cause)
{
    static HChar escaped[JR_ESCAPED_MAX];
    SizeT size = 0;
    const HChar *raw = jr_core_read_name(a, &size, cause);
    if (!raw)
        return NULL;
    jr_text_escape(escaped, raw, jr_text_cut(raw, size, JR_NAME_MAX));
    return escaped;
}

Bool VG_(jit_read_guest)(void *to, Addr from, SizeT size)
{
    return jr_core_read_guest(to, from, size);
}
