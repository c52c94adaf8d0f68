/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The channel of unwind data that a runtime gives to libgcc or LLVM's libunwind, by
 * __register_frame and its kin. Each call costs a hook and a reading of its data. Bad data is
 * dropped with a warning, and the guest's call goes on unchanged. */
#ifndef JITREG_CORE_CHANNELS_TABLES_FRAME_HOOKS_H
#define JITREG_CORE_CHANNELS_TABLES_FRAME_HOOKS_H

/* Hooks those functions in every ELF object that is loaded from now on. */
void jr_frame_hooks_start(void);

#endif
