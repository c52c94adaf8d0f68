/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decoding amd64 and arm64 instructions with Capstone. Control flow is told from the opcode, since
 * Capstone's details double its time and differ between its releases. */
#include "jitreg/cli/code/disassembler.h"

#include <capstone/capstone.h>
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jitreg/base/bytes.h"
#include "jitreg/base/glob.h"
#include "jitreg/cli/console/heap.h"

typedef struct {
    const char *opcodes; /* a glob; the first that matches counts */
    JrFlow flow;
} FlowRule;

typedef struct {
    uint16_t machine;
    cs_arch arch;
    cs_mode mode;
    const FlowRule *rules;
    uint8_t request_marker[16]; /* four rotations that change nothing; see valgrind.h */
} Architecture;

static const FlowRule amd64_rules[] = {
    {"jmp", JR_FLOW_JUMP},  {"j*", JR_FLOW_BRANCH},   {"loop*", JR_FLOW_BRANCH},
    {"call", JR_FLOW_CALL}, {"ret*", JR_FLOW_RETURN}, {"ud2", JR_FLOW_TRAP},
    {"int3", JR_FLOW_TRAP}, {"hlt", JR_FLOW_TRAP},    {NULL, JR_FLOW_NEXT},
};

static const FlowRule arm64_rules[] = {
    {"b", JR_FLOW_JUMP},     {"br", JR_FLOW_JUMP},     {"bra*", JR_FLOW_JUMP},
    {"b.*", JR_FLOW_BRANCH}, {"cb*z", JR_FLOW_BRANCH}, {"tb*z", JR_FLOW_BRANCH},
    {"bl", JR_FLOW_CALL},    {"blr*", JR_FLOW_CALL},   {"ret*", JR_FLOW_RETURN},
    {"brk", JR_FLOW_TRAP},   {"hlt", JR_FLOW_TRAP},    {"udf", JR_FLOW_TRAP},
    {NULL, JR_FLOW_NEXT},
};

static const Architecture architectures[] = {
    {EM_X86_64,
     CS_ARCH_X86,
     CS_MODE_64,
     amd64_rules,
     {0x48, 0xC1, 0xC7, 0x03, 0x48, 0xC1, 0xC7, 0x0D, 0x48, 0xC1, 0xC7, 0x3D, 0x48, 0xC1, 0xC7,
      0x33}},
    {EM_AARCH64,
     CS_ARCH_ARM64,
     CS_MODE_LITTLE_ENDIAN,
     arm64_rules,
     {0x8C, 0x0D, 0xCC, 0x93, 0x8C, 0x35, 0xCC, 0x93, 0x8C, 0xCD, 0xCC, 0x93, 0x8C, 0xF5, 0xCC,
      0x93}},
};

typedef struct {
    const Architecture *architecture; /* NULL until it is first needed */
    csh handle;
    cs_insn *instruction;
} Decoder;

struct JrDisassembler {
    Decoder decoders[JR_COUNT(architectures)];
};

JrDisassembler *jr_disassembler_new(void)
{
    return jr_alloc(&jr_heap, 1, sizeof(JrDisassembler));
}

void jr_disassembler_free(JrDisassembler *disassembler)
{
    for (size_t i = 0; i < JR_COUNT(architectures); i++) {
        Decoder *decoder = &disassembler->decoders[i];
        if (!decoder->architecture)
            continue;
        cs_free(decoder->instruction, 1);
        cs_close(&decoder->handle);
    }
    free(disassembler);
}

static void open_decoder(Decoder *decoder, const Architecture *architecture)
{
    decoder->architecture = architecture;
    cs_err error = cs_open(architecture->arch, architecture->mode, &decoder->handle);
    if (error != CS_ERR_OK)
        jr_fail("Capstone cannot decode this code: %s", cs_strerror(error));
    decoder->instruction = cs_malloc(decoder->handle);
    if (!decoder->instruction)
        jr_fail("out of memory");
}

static const Decoder *find_decoder(JrDisassembler *disassembler, uint16_t machine)
{
    for (size_t i = 0; i < JR_COUNT(architectures); i++) {
        if (architectures[i].machine != machine)
            continue;
        if (!disassembler->decoders[i].architecture)
            open_decoder(&disassembler->decoders[i], &architectures[i]);
        return &disassembler->decoders[i];
    }
    jr_fail("only amd64 and arm64 code can be decoded, and this is for ELF machine %u", machine);
}

static const char *last_word(const char *text)
{
    const char *space = strrchr(text, ' ');
    return space ? space + 1 : text;
}

static void find_flow(const Architecture *architecture, JrDecoded *decoded)
{
    const char *opcode = last_word(decoded->opcode);
    const FlowRule *rule = architecture->rules;
    while (rule->opcodes && !(*rule->opcodes == *opcode && jr_glob_match(rule->opcodes, opcode)))
        rule++;
    decoded->flow = rule->flow;
    if (rule->flow != JR_FLOW_BRANCH && rule->flow != JR_FLOW_JUMP && rule->flow != JR_FLOW_CALL)
        return;
    const char *number = last_word(decoded->operands);
    number += *number == '#';
    char *end = NULL;
    uint64_t target = strtoull(number, &end, 0);
    decoded->has_target = end != number && !*end;
    decoded->target = decoded->has_target ? target : 0;
}

JrDecoded jr_decode(JrDisassembler *disassembler, uint16_t machine, const uint8_t *bytes,
                    size_t size, uint64_t address)
{
    JrDecoded decoded = {0};
    const Decoder *decoder = find_decoder(disassembler, machine);
    cs_insn *instruction = decoder->instruction;
    if (!cs_disasm_iter(decoder->handle, &bytes, &size, &address, instruction))
        return decoded;
    decoded.size = instruction->size;
    memccpy(decoded.opcode, instruction->mnemonic, '\0', sizeof decoded.opcode - 1);
    memccpy(decoded.operands, instruction->op_str, '\0', sizeof decoded.operands - 1);
    find_flow(decoder->architecture, &decoded);
    return decoded;
}

JrDecoded jr_decode_executed(JrDisassembler *disassembler, uint16_t machine, const uint8_t *bytes,
                             size_t size, uint64_t address)
{
    JrDecoded decoded = jr_decode(disassembler, machine, bytes, size, address);
    if (decoded.size && decoded.size == size)
        return decoded;
    const Architecture *architecture = find_decoder(disassembler, machine)->architecture;
    size_t marker_size = sizeof architecture->request_marker;
    if (size > marker_size && jr_equal(bytes, architecture->request_marker, marker_size))
        return (JrDecoded){.size = (uint32_t)size, .opcode = "(valgrind)"};
    return (JrDecoded){.size = (uint32_t)size, .opcode = "(unknown)"};
}
