/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The function for which an ELF symbol stands. */
#ifndef JITREG_TOOL_SYMBOLS_ELF_SYMBOLS_H
#define JITREG_TOOL_SYMBOLS_ELF_SYMBOLS_H

#include "jitreg/stack/shadow.h"
#include "jitreg/tool/symbols/objects.h"

/* The place of `address` in the symbol that starts at `entry`. `name` is as in the file. */
JrCodePlace elf_symbols_place(const Object *object, const HChar *name, Addr entry, Addr address);

#endif
