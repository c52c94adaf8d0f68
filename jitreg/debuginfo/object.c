/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Taking the lines, inlined calls and unwind data of an object that a runtime built for GDB. */
#include "jitreg/debuginfo/object.h"

#include "jitreg/base/bytes.h"
#include "jitreg/debuginfo/dwarf/relocate.h"
#include "jitreg/debuginfo/inline_tree.h"
#include "jitreg/debuginfo/line_program.h"

static void tables_read_sources(const JrTables *tables, const JrElf *elf, uint32_t owner)
{
    static const char *const names[] = {".debug_line", ".debug_line_str", ".debug_str",
                                        ".debug_info", ".debug_abbrev",   ".debug_str_offsets",
                                        ".debug_addr", ".debug_ranges",   ".debug_rnglists"};
    JrRelocated sections[JR_COUNT(names)] = {0};
    JrProblem problem = jr_relocate(elf, names[0], 0, jr_tables_allocator(tables), &sections[0]);
    if (!problem.cause && sections[0].data.size > 0) {
        /* A fault in the others shows when something needs them. They may well have relocations of
         * thread-local variables, which are nothing to us. */
        for (size_t i = 1; i < JR_COUNT(names); i++) {
            const char *cause =
                jr_relocate(elf, names[i], 0, jr_tables_allocator(tables), &sections[i]).cause;
            if (cause && cause != jr_relocate_unknown_type)
                sections[i].data = (JrCursor){0};
        }
        JrDwarf dwarf = {sections[0].data, sections[1].data, sections[2].data,
                         sections[3].data, sections[4].data, sections[5].data,
                         sections[6].data, sections[7].data, sections[8].data};
        problem = jr_line_tables_read(tables->lines, &dwarf, owner);
        if (!problem.cause)
            jr_tables_report(tables, "inlined calls in .debug_info",
                             jr_inline_tree_read(tables->inlines, &dwarf, owner));
    }
    jr_tables_report(tables, names[0], problem);
    for (size_t i = 0; i < JR_COUNT(names); i++)
        jr_free(jr_tables_allocator(tables), sections[i].copy);
}

/* Where the code is, for pointers that count from the text. */
static uint64_t tables_find_text(const JrElf *elf)
{
    JrElfSection section;
    for (uint32_t i = 1; jr_elf_section(elf, i, &section); i++) {
        if ((section.flags & JR_ELF_SECTION_EXECUTABLE) && section.address)
            return section.address;
    }
    return 0;
}

static void tables_read_frames(const JrTables *tables, const JrElf *elf, bool is_debug_frame,
                               JrSteps *rules)
{
    const char *name = is_debug_frame ? ".debug_frame" : ".eh_frame";
    uint64_t text = tables_find_text(elf);
    JrRelocated section;
    JrProblem problem = jr_relocate(elf, name, text, jr_tables_allocator(tables), &section);
    if (tables->machine == JR_MACHINE_OTHER && section.data.size > 0)
        problem = (JrProblem){jr_frames_other_machine, 0}; /* whatever its relocations are */
    jr_tables_report(tables, name, problem);
    JrFrames frames = {
        .machine = tables->machine,
        .is_debug_frame = is_debug_frame,
        .bases = {section.data.bytes, section.address, text},
        .size = section.data.size,
    };
    if (!problem.cause)
        jr_tables_add_frames(tables, name, rules, &frames);
    jr_free(jr_tables_allocator(tables), section.copy);
}

/* Copies the rules that lie in the owner's entries. */
static bool tables_keep_owned(const JrTables *tables, const JrSteps *rules, uint32_t owner)
{
    const JrTable *live = &tables->lines->registry->live;
    for (uint64_t at = 0; at < UINT64_MAX;) {
        JrPlateau plateau = jr_steps_get(rules, at);
        const JrSlot *piece = jr_table_at(live, jr_table_seek_address(live, at));
        if (!piece)
            break;
        if (plateau.value == 0) {
            at = plateau.end;
        } else if (piece->start > at) {
            at = piece->start;
        } else {
            if (((const JitEntry *)piece->item)->owner == owner &&
                !jr_steps_copy(&tables->unwind->described, at, rules, at, piece->end))
                return false;
            at = piece->end;
        }
    }
    return true;
}

void jr_object_read_tables(const JrTables *tables, const JrElf *elf, uint32_t owner)
{
    tables_read_sources(tables, elf, owner);
    JrSteps rules = {.pool = tables->unwind->described.pool};
    tables_read_frames(tables, elf, true, &rules);
    tables_read_frames(tables, elf, false, &rules);
    if (!tables_keep_owned(tables, &rules, owner))
        jr_tables_report(tables, "unwind data", (JrProblem){JR_CAUSE_NO_MEMORY, 0});
    jr_steps_free(&rules);
}
