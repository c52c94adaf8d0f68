/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Running DWARF call frame instructions, for the registers of rule.h alone. */
#include "jitreg/debuginfo/dwarf/cfi.h"

#include "jitreg/debuginfo/dwarf/formula.h"

enum {
    CFI_NOP,
    CFI_SET_LOC,
    CFI_ADVANCE_LOC1,
    CFI_ADVANCE_LOC2,
    CFI_ADVANCE_LOC4,
    CFI_OFFSET_EXTENDED,
    CFI_RESTORE_EXTENDED,
    CFI_UNDEFINED,
    CFI_SAME_VALUE,
    CFI_REGISTER,
    CFI_REMEMBER_STATE,
    CFI_RESTORE_STATE,
    CFI_DEF_CFA,
    CFI_DEF_CFA_REGISTER,
    CFI_DEF_CFA_OFFSET,
    CFI_DEF_CFA_EXPRESSION,
    CFI_EXPRESSION,
    CFI_OFFSET_EXTENDED_SF,
    CFI_DEF_CFA_SF,
    CFI_DEF_CFA_OFFSET_SF,
    CFI_VAL_OFFSET,
    CFI_VAL_OFFSET_SF,
    CFI_VAL_EXPRESSION,
    CFI_NEGATE_RA_STATE = 0x2d,
    CFI_ARGS_SIZE,
    CFI_NEGATIVE_OFFSET_EXTENDED,
    /* These hold an operand in their low bits. */
    CFI_ADVANCE_LOC = 0x40,
    CFI_OFFSET = 0x80,
    CFI_RESTORE = 0xc0,
    CFI_OPERAND_MASK = 0x3f
};

typedef struct {
    const JrCfiProgram *program;
    JrRuleSink *sink;
    JrCursor code;
    uint64_t location;
    JrUnwindRule rule, initial;
    JrFormula ignored;
    JrUnwindRule states[JR_CFI_STATES_MAX];
    size_t depth;
} CfiMachine;

/* Reports the present rule up to `to`, or the FDE's end. */
static const char *cfi_advance_to(CfiMachine *m, uint64_t to)
{
    uint64_t from = m->location;
    m->location = to < m->program->end ? to : m->program->end;
    if (m->location < from)
        return "an instruction moves the location backwards";
    if (m->location == from)
        return NULL;
    const JrUnwindRule *rule = &m->rule;
    if (rule->cfa.base == JR_BASE_UNDEFINED) {
        /* LuaJIT registers such frames just to name a personality routine. */
        rule = NULL;
    } else if (rule->pc.base != JR_BASE_UNDEFINED &&
               (rule->cfa.base < JR_BASE_SP || rule->pc.base < JR_BASE_SP ||
                rule->sp.base < JR_BASE_SP)) {
        m->sink->met_unsupported = true;
        rule = NULL;
    }
    return m->sink->row(m->sink->context, from, m->location, rule);
}

static const char *cfi_advance(CfiMachine *m, uint64_t delta)
{
    uint64_t to;
    if (__builtin_mul_overflow(delta, m->program->code_factor, &to) ||
        __builtin_add_overflow(m->location, to, &to))
        to = UINT64_MAX;
    return cfi_advance_to(m, to);
}

static JrFormula *cfi_column(CfiMachine *m, JrUnwindRule *rule, uint64_t column)
{
    if (column == m->program->return_column)
        return &rule->pc;
    JrBase base = jr_formula_base(m->program->machine, column);
    return base == JR_BASE_SP ? &rule->sp : base == JR_BASE_FP ? &rule->fp : &m->ignored;
}

static JrFormula cfi_register(const CfiMachine *m, uint64_t number, int64_t offset)
{
    return jr_formula(jr_formula_base(m->program->machine, number), offset);
}

/* Past the range of a formula's offset if it overflows. */
static int64_t cfi_read_factored(CfiMachine *m, bool is_signed)
{
    int64_t offset;
    bool overflows = is_signed ? __builtin_mul_overflow(jr_read_signed_varint(&m->code),
                                                        m->program->data_factor, &offset)
                               : __builtin_mul_overflow(jr_read_varint(&m->code),
                                                        m->program->data_factor, &offset);
    return overflows || offset == INT64_MIN ? INT64_MAX : offset;
}

static JrFormula cfi_read_expression(CfiMachine *m, JrBase pushed)
{
    uint64_t size = jr_read_varint(&m->code);
    return jr_formula_of_expression(m->program->machine, jr_read_slice(&m->code, size), pushed);
}

/* The new formula of `column`, from the rest of an instruction that sets it. */
static JrFormula cfi_read_formula(CfiMachine *m, uint8_t op, uint64_t column)
{
    switch (op) {
    case CFI_OFFSET_EXTENDED:
    case CFI_OFFSET_EXTENDED_SF:
        return jr_formula_load(
            jr_formula(JR_BASE_CFA, cfi_read_factored(m, op == CFI_OFFSET_EXTENDED_SF)));
    case CFI_NEGATIVE_OFFSET_EXTENDED:
        return jr_formula_load(jr_formula(JR_BASE_CFA, -cfi_read_factored(m, false)));
    case CFI_VAL_OFFSET:
    case CFI_VAL_OFFSET_SF:
        return jr_formula(JR_BASE_CFA, cfi_read_factored(m, op == CFI_VAL_OFFSET_SF));
    case CFI_EXPRESSION:
        return jr_formula_load(cfi_read_expression(m, JR_BASE_CFA));
    case CFI_VAL_EXPRESSION:
        return cfi_read_expression(m, JR_BASE_CFA);
    case CFI_RESTORE_EXTENDED:
        return *cfi_column(m, &m->initial, column);
    case CFI_REGISTER:
        return cfi_register(m, jr_read_varint(&m->code), 0);
    default:
        /* Producers say either of these of a stack pointer that follows from the CFA. */
        if (cfi_column(m, &m->rule, column) == &m->rule.sp)
            return jr_formula(JR_BASE_CFA, 0);
        return op == CFI_SAME_VALUE ? cfi_register(m, column, 0) : jr_formula(JR_BASE_UNDEFINED, 0);
    }
}

static void cfi_set_column(CfiMachine *m, uint8_t op, uint64_t column)
{
    JrFormula formula = cfi_read_formula(m, op, column);
    *cfi_column(m, &m->rule, column) = formula;
}

static void cfi_define_cfa(CfiMachine *m, uint8_t op)
{
    JrFormula *cfa = &m->rule.cfa;
    JrBase base = cfa->loads ? JR_BASE_UNKNOWN : cfa->base;
    if (op == CFI_DEF_CFA || op == CFI_DEF_CFA_SF || op == CFI_DEF_CFA_REGISTER)
        base = jr_formula_base(m->program->machine, jr_read_varint(&m->code));
    if (op == CFI_DEF_CFA || op == CFI_DEF_CFA_OFFSET)
        *cfa = jr_formula(base, (int64_t)jr_read_varint(&m->code));
    else if (op == CFI_DEF_CFA_REGISTER)
        *cfa = jr_formula(cfa->loads ? JR_BASE_UNKNOWN : base, cfa->offset);
    else
        *cfa = jr_formula(base, cfi_read_factored(m, true));
}

static const char *cfi_execute_extended(CfiMachine *m, uint8_t op)
{
    uint64_t to = 0;
    switch (op) {
    case CFI_SET_LOC:
        jr_read_pointer(&m->code, m->program->encoding, &m->program->bases, &to);
        return m->code.failed ? NULL : cfi_advance_to(m, to);
    case CFI_ADVANCE_LOC1:
        return cfi_advance(m, jr_read_u8(&m->code));
    case CFI_ADVANCE_LOC2:
        return cfi_advance(m, jr_read_u16(&m->code));
    case CFI_ADVANCE_LOC4:
        return cfi_advance(m, jr_read_u32(&m->code));
    case CFI_REMEMBER_STATE:
        if (m->depth == JR_CFI_STATES_MAX)
            return "more than 64 states are remembered at once";
        m->states[m->depth++] = m->rule;
        return NULL;
    case CFI_RESTORE_STATE:
        if (m->depth == 0)
            return "a state is restored that was never remembered";
        m->rule = m->states[--m->depth];
        return NULL;
    case CFI_DEF_CFA:
    case CFI_DEF_CFA_SF:
    case CFI_DEF_CFA_REGISTER:
    case CFI_DEF_CFA_OFFSET:
    case CFI_DEF_CFA_OFFSET_SF:
        cfi_define_cfa(m, op);
        return NULL;
    case CFI_DEF_CFA_EXPRESSION:
        m->rule.cfa = cfi_read_expression(m, JR_BASE_UNKNOWN);
        return NULL;
    case CFI_ARGS_SIZE:
        jr_read_varint(&m->code);
        return NULL;
    case CFI_NOP:
    case CFI_NEGATE_RA_STATE: /* Valgrind's processor signs no return address */
        return NULL;
    default:
        if (op > CFI_VAL_EXPRESSION && op != CFI_NEGATIVE_OFFSET_EXTENDED)
            return "a call frame instruction is unknown";
        cfi_set_column(m, op, jr_read_varint(&m->code));
        return NULL;
    }
}

static const char *cfi_execute(CfiMachine *m, JrCursor code)
{
    const char *cause = NULL;
    for (m->code = code; !cause && jr_cursor_left(&m->code);) {
        uint8_t op = jr_read_u8(&m->code);
        uint8_t operand = op & CFI_OPERAND_MASK;
        if (op >= CFI_RESTORE)
            cfi_set_column(m, CFI_RESTORE_EXTENDED, operand);
        else if (op >= CFI_OFFSET)
            cfi_set_column(m, CFI_OFFSET_EXTENDED, operand);
        else if (op >= CFI_ADVANCE_LOC)
            cause = cfi_advance(m, operand);
        else
            cause = cfi_execute_extended(m, op);
    }
    return m->code.failed ? "a call frame instruction is cut off" : cause;
}

const char *jr_cfi_run(const JrCfiProgram *program, JrRuleSink *sink)
{
    /* Field by field, as most runs never touch the many states. */
    CfiMachine m;
    m.program = program;
    m.sink = sink;
    m.location = program->start;
    m.depth = 0;
    m.ignored = jr_formula(JR_BASE_UNKNOWN, 0);
    m.rule = m.initial = (JrUnwindRule){
        .pc = cfi_register(&m, program->return_column, 0),
        .sp = jr_formula(JR_BASE_CFA, 0),
        .fp = jr_formula(JR_BASE_FP, 0),
    };
    const char *cause = cfi_execute(&m, program->initial);
    m.initial = m.rule;
    if (!cause)
        cause = cfi_execute(&m, program->instructions);
    return cause ? cause : cfi_advance_to(&m, program->end);
}
