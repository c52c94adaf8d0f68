/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The parts of `jitreg annotate` that need no recording: decoding, arrows and tiers. */
#include "jitreg/cli/code/disassembly.h"

#include <elf.h>
#include <stdlib.h>

#include "heap.h"
#include "jitreg/cli/code/arrows.h"
#include "jitreg/cli/reading/tiers.h"

enum {
    BASE = 0x1000,
    RANDOM_SIZE = 200,
};

static JrDisassembler *disassembler;

static void flow_and_targets_on_both_machines(void **state)
{
    (void)state;
    static const struct {
        uint16_t machine;
        uint8_t size;
        const char *bytes;
        const char *opcode;
        JrFlow flow;
        uint64_t target;
    } cases[] = {
        {EM_X86_64, 3, "\x6b\xd1\x03", "imul", JR_FLOW_NEXT, 0},
        {EM_X86_64, 2, "\x75\xfc", "jne", JR_FLOW_BRANCH, BASE - 2},
        {EM_X86_64, 3, "\xf2\xeb\x01", "bnd jmp", JR_FLOW_JUMP, BASE + 4},
        {EM_X86_64, 2, "\xff\xe0", "jmp", JR_FLOW_JUMP, 0},
        {EM_X86_64, 3, "\xff\x50\x08", "call", JR_FLOW_CALL, 0},
        {EM_X86_64, 5, "\xe8\x10\x00\x00\x00", "call", JR_FLOW_CALL, BASE + 0x15},
        {EM_X86_64, 3, "\xc2\x08\x00", "ret", JR_FLOW_RETURN, 0},
        {EM_X86_64, 2, "\x90\x90", "(unknown)", JR_FLOW_NEXT, 0},
        {EM_X86_64, 19,
         "\x48\xc1\xc7\x03\x48\xc1\xc7\x0d\x48\xc1\xc7\x3d\x48\xc1\xc7\x33\x48\x87\xdb",
         "(valgrind)", JR_FLOW_NEXT, 0},
        {EM_AARCH64, 4, "\xc1\xff\xff\x54", "b.ne", JR_FLOW_BRANCH, BASE - 8},
        {EM_AARCH64, 4, "\x40\x00\x18\x36", "tbz", JR_FLOW_BRANCH, BASE + 8},
        {EM_AARCH64, 4, "\x60\x00\x00\xb5", "cbnz", JR_FLOW_BRANCH, BASE + 12},
        {EM_AARCH64, 4, "\x04\x00\x00\x94", "bl", JR_FLOW_CALL, BASE + 16},
        {EM_AARCH64, 4, "\x00\x00\x3f\xd6", "blr", JR_FLOW_CALL, 0},
        {EM_AARCH64, 4, "\x00\x00\x21\x8a", "bic", JR_FLOW_NEXT, 0},
        {EM_AARCH64, 4, "\xc0\x03\x5f\xd6", "ret", JR_FLOW_RETURN, 0},
    };
    for (size_t i = 0; i < JR_COUNT(cases); i++) {
        JrDecoded decoded = jr_decode_executed(
            disassembler, cases[i].machine, (const uint8_t *)cases[i].bytes, cases[i].size, BASE);
        assert_string_equal(decoded.opcode, cases[i].opcode);
        assert_int_equal(decoded.size, cases[i].size);
        assert_int_equal(decoded.flow, cases[i].flow);
        assert_int_equal(decoded.has_target, cases[i].target != 0);
        assert_int_equal(decoded.target, cases[i].target);
    }
}

static JrInstruction executed(const uint8_t *bytes, size_t offset, uint8_t size)
{
    JrInstruction instruction = {.address = BASE + offset, .count = 1, .size = size};
    jr_copy(instruction.bytes, bytes + offset, size);
    return instruction;
}

static void data_does_not_swallow_what_follows(void **state)
{
    (void)state;
    /* je 6; jmp 9; the start of a movabs; then what the jumps lead to, and a table. */
    static const uint8_t bytes[] = {0x74, 4,    0xeb, 5,    0x48, 0xb8, 0xff, 0xc0,
                                    0xc3, 0xc3, 0x01, 0x02, 0x00, 0x00, 0x00, 0x00};
    static const char *const texts[] = {"je 0x1006", "jmp 0x1009", "", "inc eax", "ret", "ret", ""};
    JrInstruction ran[] = {executed(bytes, 0, 2), executed(bytes, 2, 2), executed(bytes, 9, 1)};
    JrBody body = {.start = BASE, .end = BASE + sizeof bytes, .machine = EM_X86_64};
    body.instructions = ran;
    body.instruction_count = JR_COUNT(ran);
    JrDisassembly disassembly = jr_disassemble(disassembler, &body, bytes);
    assert_int_equal(disassembly.count, JR_COUNT(texts));
    for (size_t i = 0; i < JR_COUNT(texts); i++) {
        assert_string_equal(jr_row_text(&disassembly, &disassembly.rows[i]), texts[i]);
        assert_int_equal(disassembly.rows[i].kind, *texts[i] ? JR_ROW_INSTRUCTION : JR_ROW_DATA);
    }
    jr_disassembly_free(&disassembly);
}

static void random_bytes_are_covered_once(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (unsigned round = 0; round < 1000; round++) {
        uint8_t bytes[RANDOM_SIZE];
        JrInstruction ran[RANDOM_SIZE];
        JrBody body = {.start = BASE, .end = BASE + RANDOM_SIZE, .instructions = ran};
        body.machine = round % 2 ? EM_X86_64 : EM_AARCH64;
        for (size_t i = 0; i < RANDOM_SIZE; i++)
            bytes[i] = (uint8_t)random_below(&seed, 256);
        for (size_t at = random_below(&seed, 30); at + 4 <= RANDOM_SIZE;
             at += 4 + random_below(&seed, 30))
            ran[body.instruction_count++] = executed(bytes, at, 1 + random_below(&seed, 4));
        JrDisassembly disassembly = jr_disassemble(disassembler, &body, round % 5 ? bytes : NULL);
        uint64_t address = BASE;
        size_t seen = 0;
        for (size_t i = 0; i < disassembly.count; i++) {
            assert_int_equal(jr_row_at(&disassembly, address), i);
            if (disassembly.rows[i].ran)
                assert_ptr_equal(disassembly.rows[i].ran, &ran[seen++]);
            address += disassembly.rows[i].size;
        }
        assert_int_equal(address, body.end);
        assert_int_equal(seen, body.instruction_count);
        jr_disassembly_free(&disassembly);
    }
}

static void arrows_nest_and_share_lanes(void **state)
{
    (void)state;
    JrArrow arrows[] = {{5, 0, 9}, {1, 3, 1}, {2, 3, 1}};
    static const char *const picture[] = {",->", "|,-", "|+-", "|`>", "|  ", "`--", "   "};
    JrGutter *gutters = jr_arrows_draw(arrows, JR_COUNT(arrows), JR_COUNT(picture));
    for (size_t i = 0; i < JR_COUNT(picture); i++)
        assert_string_equal(gutters[i].text, picture[i]);
    free(gutters);
}

static void the_lightest_arrow_keeps_only_its_head(void **state)
{
    (void)state;
    JrArrow arrows[JR_ARROW_LANES + 1];
    size_t rows = 2 * JR_COUNT(arrows);
    for (size_t i = 0; i < JR_COUNT(arrows); i++)
        arrows[i] = (JrArrow){rows - 1 - i, i, i == 1 ? 1 : 10};
    JrGutter *gutters = jr_arrows_draw(arrows, JR_COUNT(arrows), rows);
    assert_string_equal(gutters[0].text, ",---->");
    assert_string_equal(gutters[1].text, "|    >");
    assert_string_equal(gutters[2].text, "|,--->");
    free(gutters);
}

static void tiers_come_from_names(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        JrTierKind kind;
        const char *plain;
    } cases[] = {
        {"JS:~fib a.js:1:13", JR_TIER_INTERPRETED, "JS:fib a.js:1:13"},
        {"JS:^fib a.js:1:13", JR_TIER_BASELINE, "JS:fib a.js:1:13"},
        {"LazyCompile:*'fib a.js:1", JR_TIER_OPTIMISED, "LazyCompile:fib a.js:1"},
        {"Builtin:Add", JR_TIER_STUB, "Builtin:Add"},
        {"int32 [A] A::F()[QuickJitted]", JR_TIER_BASELINE, "int32 [A] A::F()"},
        {"A.f(int) [tier 4 OSR]", JR_TIER_OPTIMISED, "A.f(int)"},
        {"*fib", JR_TIER_UNKNOWN, "*fib"},
        {"JS:", JR_TIER_UNKNOWN, "JS:"},
        {"", JR_TIER_UNKNOWN, ""},
    };
    for (size_t i = 0; i < JR_COUNT(cases); i++) {
        char *plain = jr_name_without_tier(cases[i].name);
        assert_int_equal(jr_tier_of(cases[i].name).kind, cases[i].kind);
        assert_string_equal(plain, cases[i].plain);
        free(plain);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flow_and_targets_on_both_machines),
        cmocka_unit_test(data_does_not_swallow_what_follows),
        cmocka_unit_test(random_bytes_are_covered_once),
        cmocka_unit_test(arrows_nest_and_share_lanes),
        cmocka_unit_test(the_lightest_arrow_keeps_only_its_head),
        cmocka_unit_test(tiers_come_from_names),
    };
    disassembler = jr_disassembler_new();
    int status = cmocka_run_group_tests(tests, NULL, NULL);
    jr_disassembler_free(disassembler);
    return status;
}
