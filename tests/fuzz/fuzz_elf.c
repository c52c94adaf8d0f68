/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Nothing that the ELF walker gives may lie outside the object. */
#include "jitreg/registry/elf.h"
#include "tests/fuzz/digest.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint64_t digest = 0;
    JrSymbolSink sink = digest_sink(&digest);
    JrElf elf;
    if (jr_elf_open(&elf, data, size))
        return 0;
    jr_elf_symbols(&elf, &sink);
    JrElfSection section;
    if (jr_elf_find_section(&elf, ".text", &section))
        digest_bytes(&digest, section.data);
    return 0;
}
