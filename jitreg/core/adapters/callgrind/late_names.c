/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Lending the blocks of generated code to their functions. This is linked into Callgrind alone. */
#include "jitreg/core/adapters/callgrind/late_names.h"

#include "jitreg/core/pub_tool_jit.h"

typedef struct {
    BB *bb;
    bool ran_unnamed;  /* or under the name of its whole code buffer */
    fn_node *first_fn; /* as Callgrind named it */
    HChar *first_name;
    fn_node *late_fn; /* NULL until a late name has come */
} JitBlock;

typedef struct {
    BBCC *bbcc;
    Context *cxt;
    UInt rec_index;
} JitLoan;

static JitBlock *jit_blocks;
static size_t jit_block_count;
static size_t jit_block_capacity;
static JitLoan *jit_loans;
static size_t jit_loan_count;
static size_t jit_loan_capacity;

void CLG_(jit_first_run)(BB *bb)
{
    fn_node *fn = CLG_(get_fn_node)(bb);
    if (bb->obj->size != 0 || fn->skip)
        return;
    bool unnamed = (VG_STREQN(2, fn->name, "0x") || VG_(jit_is_in_buffer)(bb_addr(bb))) &&
                   VG_(jit_await_name)(bb_addr(bb));
    if ((unnamed || VG_(jit_identity)(bb->made_in, bb_addr(bb))) &&
        JR_RESERVE(&jr_core_allocator, jit_blocks, jit_block_capacity, jit_block_count + 1))
        jit_blocks[jit_block_count++] = (JitBlock){bb, unnamed, fn, fn->name, NULL};
}

static fn_node *jit_find_late_fn(const JitBlock *block)
{
    Addr address = bb_addr(block->bb);
    obj_node *object = CLG_(get_jit_obj_node)(block->bb->made_in, address);
    const HChar *name = NULL;
    const HChar *file = NULL;
    const HChar *directory = NULL;
    UInt line = 0;
    if (!object)
        return NULL;
    if (!VG_(get_filename_linenum)(block->bb->made_in, address, &file, &directory, &line)) {
        file = "???";
        directory = "";
    }
    file_node *home = CLG_(get_file_node)(object, directory, file);
    if (!VG_(get_fnname)(block->bb->made_in, address, &name))
        return NULL;
    fn_node *fn = CLG_(get_fn_node_in_file)(home, name);
    if (!fn->pure_cxt) {
        fn_node *alone[] = {NULL, fn};
        fn->pure_cxt = CLG_(get_cxt)(alone + 1);
        CLG_(update_fn_config)(fn);
    }
    return fn;
}

/* Under --separate-callers, an address also shows as a caller in the contexts of other code. */
static void jit_rename_callers(void)
{
    for (JitBlock *block = jit_blocks; block < jit_blocks + jit_block_count; block++) {
        if (block->ran_unnamed)
            block->late_fn = jit_find_late_fn(block);
        if (block->late_fn)
            block->first_fn->name = block->late_fn->name;
    }
    /* An address that held several things in turn stays an address. */
    for (JitBlock *block = jit_blocks; block < jit_blocks + jit_block_count; block++) {
        if (!block->late_fn || block->first_fn->name != block->late_fn->name)
            block->first_fn->name = block->first_name;
    }
}

static void jit_lend(BBCC *bbcc, fn_node *owner)
{
    Context *old = bbcc->cxt;
    /* Callgrind sizes a block's array of recursion levels by its function. */
    if (old->fn[0] == owner || old->fn[0]->separate_recursions != owner->separate_recursions ||
        !JR_RESERVE(&jr_core_allocator, jit_loans, jit_loan_capacity, jit_loan_count + 1))
        return;
    jit_loans[jit_loan_count++] = (JitLoan){bbcc, old, bbcc->rec_index};

    fn_node **stack = jr_alloc(&jr_core_allocator, old->size + 1, sizeof(fn_node *));
    for (UInt i = 1; i < old->size; i++)
        stack[old->size - i] = old->fn[i];
    stack[old->size] = owner;
    bbcc->cxt = CLG_(get_cxt)(stack + old->size);
    jr_free(&jr_core_allocator, stack);
    if (!VG_STREQ(old->fn[0]->name, owner->name))
        bbcc->rec_index = 0;
}

void CLG_(jit_begin_dump)(void)
{
    jit_rename_callers();
    for (JitBlock *block = jit_blocks; block < jit_blocks + jit_block_count; block++) {
        bool named = !block->ran_unnamed || block->late_fn;
        BB *bb = block->bb;
        bb->fn = block->late_fn ? block->late_fn : block->first_fn;
        for (BBCC *bbcc = bb->bbcc_list; bbcc; bbcc = bbcc->next_bbcc) {
            /* Code with no name stays together, under the address that was called. */
            if (bbcc->cxt && (named || !VG_STREQN(2, bbcc->cxt->fn[0]->name, "0x")))
                jit_lend(bbcc, bb->fn);
        }
    }
}

void CLG_(jit_end_dump)(void)
{
    for (JitLoan *loan = jit_loans; loan < jit_loans + jit_loan_count; loan++) {
        loan->bbcc->cxt = loan->cxt;
        loan->bbcc->rec_index = loan->rec_index;
    }
    jit_loan_count = 0;
    for (JitBlock *block = jit_blocks; block < jit_blocks + jit_block_count; block++) {
        block->bb->fn = block->first_fn;
        block->first_fn->name = block->first_name;
    }
}
