/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Running DWARF line tables. */
#include "jitreg/debuginfo/line_program.h"

#include "jitreg/debuginfo/dwarf/line_header.h"

enum {
    TABLE_OP_EXTENDED,
    TABLE_OP_COPY,
    TABLE_OP_ADVANCE_PC,
    TABLE_OP_ADVANCE_LINE,
    TABLE_OP_SET_FILE,
    TABLE_OP_CONST_ADD_PC = 8,
    TABLE_OP_FIXED_ADVANCE_PC
};

enum {
    TABLE_OP_END_SEQUENCE = 1,
    TABLE_OP_SET_ADDRESS,
    TABLE_OP_DEFINE_FILE
};

typedef struct {
    uint64_t address, file, line;
} LineRow;

typedef struct {
    JrLines *lines; /* NULL while the tables are only being checked */
    uint32_t owner;
    JrLineHeader header;
    LineRow row;
    LineRow last; /* it lasts until the next row's address; line 0 before a sequence */
} LineMachine;

static void program_begin_sequence(LineMachine *m)
{
    m->row = (LineRow){.file = 1, .line = 1};
    m->last = (LineRow){0};
}

static const char *program_store(LineMachine *m, LineRow row, uint64_t end)
{
    JrLinePath *file = &m->header.files.items[row.file];
    const JrSlot *piece = jr_registry_piece(m->lines->registry, row.address);
    if (!piece || ((const JitEntry *)piece->item)->owner != m->owner || file->name.size == 0)
        return NULL;
    const char *cause = NULL;
    if (!file->id) {
        char path[JR_RAW_NAME_MAX];
        cause = jr_lines_add_file(m->lines, path, jr_line_header_path(&m->header, file, path),
                                  &file->id);
    }
    return cause ? cause
                 : jr_lines_set(m->lines, piece, row.address, end, file->id, (uint32_t)row.line);
}

static const char *program_emit(LineMachine *m)
{
    LineRow ended = m->last;
    m->last = m->row;
    if (ended.line == 0 || m->row.address <= ended.address)
        return NULL;
    if (ended.file >= m->header.files.count)
        return "a row names a file that its table lacks";
    if (ended.line > JR_LINE_MAX)
        return "a line is negative or past 2,147,483,647";
    return m->lines ? program_store(m, ended, m->row.address) : NULL;
}

static const char *program_step_extended(LineMachine *m)
{
    JrCursor *code = &m->header.program;
    JrCursor operands = jr_read_slice(code, jr_read_varint(code));
    const char *cause = NULL;
    switch (jr_cursor_left(&operands) ? jr_read_u8(&operands) : 0) {
    case TABLE_OP_END_SEQUENCE:
        cause = program_emit(m);
        program_begin_sequence(m);
        break;
    case TABLE_OP_SET_ADDRESS:
        m->row.address =
            jr_cursor_left(&operands) == 4 ? jr_read_u32(&operands) : jr_read_u64(&operands);
        break;
    case TABLE_OP_DEFINE_FILE:
        cause = jr_line_header_add_file(&m->header, &operands) ? NULL : JR_CAUSE_NO_MEMORY;
        break;
    default:
        break;
    }
    code->failed |= operands.failed;
    return cause;
}

static void program_advance(LineMachine *m, uint64_t instructions)
{
    m->row.address += instructions * m->header.instruction_size;
}

static const char *program_step(LineMachine *m)
{
    const JrLineHeader *header = &m->header;
    JrCursor *code = &m->header.program;
    uint8_t op = jr_read_u8(code);
    if (op >= header->opcode_base) {
        int special = op - header->opcode_base;
        program_advance(m, special / header->line_range);
        m->row.line += (uint64_t)(header->line_base + special % header->line_range);
        return program_emit(m);
    }
    switch (op) {
    case TABLE_OP_EXTENDED:
        return program_step_extended(m);
    case TABLE_OP_COPY:
        return program_emit(m);
    case TABLE_OP_ADVANCE_PC:
        program_advance(m, jr_read_varint(code));
        break;
    case TABLE_OP_ADVANCE_LINE:
        m->row.line += (uint64_t)jr_read_signed_varint(code);
        break;
    case TABLE_OP_SET_FILE:
        m->row.file = jr_read_varint(code);
        break;
    case TABLE_OP_CONST_ADD_PC:
        program_advance(m, (UINT8_MAX - header->opcode_base) / header->line_range);
        break;
    case TABLE_OP_FIXED_ADVANCE_PC:
        m->row.address += jr_read_u16(code);
        break;
    default:
        for (int i = 0; i < header->operand_counts[op - 1]; i++)
            jr_read_varint(code);
    }
    return NULL;
}

static JrProblem program_run_all(LineMachine *m, const JrDwarf *dwarf, const JrMap *directories)
{
    for (JrCursor section = dwarf->line; jr_cursor_left(&section);) {
        uint64_t offset = section.offset;
        const char *cause = jr_line_header_read(&m->header, dwarf, &section,
                                                jr_unit_directory(jr_map_get(directories, offset)));
        program_begin_sequence(m);
        while (!cause && jr_cursor_left(&m->header.program))
            cause = program_step(m);
        if (!cause && m->header.program.failed)
            cause = "a line instruction is cut off";
        if (cause)
            return (JrProblem){cause, offset};
    }
    return JR_NO_PROBLEM;
}

JrProblem jr_line_tables_read(JrLines *lines, const JrDwarf *dwarf, uint32_t owner)
{
    const JrAllocator *allocator = lines->registry->pool.allocator;
    LineMachine machine = {.owner = owner, .header.allocator = allocator};
    JrMap directories = {0};
    JrProblem problem = program_run_all(&machine, dwarf, &directories);
    if (!problem.cause) {
        jr_find_unit_directories(dwarf, allocator, &directories);
        machine.lines = lines;
        problem = program_run_all(&machine, dwarf, &directories);
    }
    jr_map_free(&directories, allocator);
    jr_line_header_free(&machine.header);
    return problem;
}
