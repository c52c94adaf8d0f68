/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Picking out the guest's system calls that bear on generated code. */
#include "jitreg/core/glue.h"

#include "pub_core_vki.h"
#include "pub_core_vkiscnums.h"

void VG_(jit_notify_syscall)(Word number, const UWord *arg, SysRes result)
{
    if (sr_isError(result))
        return;
    UWord value = sr_Res(result);
    switch (number) {
    case __NR_mmap:
        jr_core_note_mapping(value, arg[1], (arg[3] & VKI_MAP_SHARED) != 0);
        break;
    case __NR_mremap:
        jr_core_note_mapping(value, arg[2], jr_core_is_shared(arg[0]));
        break;
    default:
        break;
    }
}
