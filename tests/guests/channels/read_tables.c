/* SPDX-License-Identifier: GPL-2.0-or-later */
/* read_tables OBJECT: reads an ELF file as if it were an object for GDB. For each hexadecimal
 * address on its input, it prints the position, the rule in readelf's notation, and the name and
 * position of each inlined call. Runs natively. */
#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

#include "tests/fuzz/fuzz.h"
#include "tests/unit/tables_fixture.h"

static void print_saved(JrFormula formula, JrBase same)
{
    if (formula.base == JR_BASE_CFA && formula.loads)
        printf(" c%+d", formula.offset);
    else
        printf(formula.base == same || formula.base == JR_BASE_UNDEFINED ? " u" : " other");
}

static void print_rule(const JrUnwindRule *rule)
{
    if (!rule || rule->cfa.loads) {
        printf("other");
        return;
    }
    printf("%s%+d", rule->cfa.base == JR_BASE_SP ? "sp" : "fp", rule->cfa.offset);
    print_saved(rule->fp, JR_BASE_FP);
    print_saved(rule->pc, JR_BASE_LR);
}

int main(int argc, char **argv)
{
    static char bytes[32 << 20];
    FILE *file = fopen(argv[argc - 1], "rb");
    JrElf elf;
    assert(file && !jr_elf_open(&elf, bytes, fread(bytes, 1, sizeof bytes, file)));
    World *world = world_new(&fuzz_heap, elf.machine);
    world_name(world, "all", 0, UINT32_MAX);
    jr_object_read_tables(&world->tables, &elf, 1);
    if (world->drops)
        fprintf(stderr, "%s\n", world->last_cause);
    for (char text[32]; fgets(text, sizeof text, stdin);) {
        uint64_t address = strtoull(text, NULL, 16);
        JrPosition position = world_position(world, 1, address);
        printf("%s/%s:%" PRIu32 "\t", position.directory, position.file, position.line);
        print_rule(jr_unwind_find(&world->unwind, address));
        for (JrChain chain = world_chain(world, 1, address); chain;) {
            JrInlinedCall call = jr_inlines_call(&world->inlines, chain);
            printf("\t%s\t%s/%s:%" PRIu32, call.name, call.position.directory, call.position.file,
                   call.position.line);
            chain = call.outer;
        }
        printf("\n");
    }
    world_delete(world);
    return 0;
}
