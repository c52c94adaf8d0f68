/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The calling-context tree against the true stack of a seeded walk. */
#include "jitreg/stack/call_tree.h"

#include "heap.h"

enum {
    DEPTH_MAX = 3000,
    OVERFLOW = 60
};

static JrCallTree *new_tree(Heap *heap, size_t fail_in, size_t most, uint32_t fold_depth)
{
    static JrCallTree tree;
    heap_init(heap, fail_in);
    tree = (JrCallTree){&heap->allocator, most, fold_depth, OVERFLOW, .nodes = NULL};
    return &tree;
}

static uint64_t functions_above(const JrCallTree *tree, uint32_t node)
{
    uint64_t set = 0;
    for (; tree->nodes[node].parent; node = tree->nodes[node].parent)
        set |= UINT64_C(1) << tree->nodes[node].function;
    return set;
}

static void folding_keeps_the_functions_of_each_path(void **state)
{
    (void)state;
    Heap heap;
    JrCallTree *tree = new_tree(&heap, 0, SIZE_MAX, 4);
    uint32_t nodes[DEPTH_MAX] = {jr_call_tree_child(tree, 0, 1)};
    uint64_t sets[DEPTH_MAX] = {0};
    uint64_t seed = 1;
    for (size_t step = 0, depth = 0; step < 100000; step++) {
        if (depth == DEPTH_MAX - 1 || (depth && random_below(&seed, 100) < 48)) {
            depth--;
            continue;
        }
        uint32_t function = 1 + (uint32_t)random_below(&seed, 2 + depth / 500);
        uint32_t node = jr_call_tree_child(tree, nodes[depth], function);
        assert_int_equal(jr_call_tree_child_quickly(tree, nodes[depth], function), node);
        sets[depth + 1] = sets[depth] | UINT64_C(1) << function;
        nodes[++depth] = node;
        assert_int_equal(tree->nodes[node].function, function);
        assert_int_equal(functions_above(tree, node), sets[depth]);
        assert_true(depth <= 4 ? tree->paths[node].depth == depth : tree->paths[node].depth < 100);
    }
    jr_call_tree_clear(tree);
    assert_int_equal(heap.bytes, 0);
}

static void each_root_has_one_overflow_node(void **state)
{
    (void)state;
    Heap heap;
    JrCallTree *tree = new_tree(&heap, 0, 3, UINT32_MAX);
    uint32_t root = jr_call_tree_child(tree, 0, 1);
    uint32_t last = jr_call_tree_child(tree, jr_call_tree_child(tree, root, 1), 2);
    assert_false(tree->is_full);
    uint32_t overflow = jr_call_tree_child(tree, last, 3);
    assert_true(tree->is_full && tree->nodes[overflow].function == OVERFLOW);
    assert_int_equal(tree->nodes[overflow].parent, root);
    assert_int_equal(jr_call_tree_child(tree, overflow, 4), overflow);
    assert_int_equal(jr_call_tree_child(tree, tree->nodes[last].parent, 2), last);
    assert_int_not_equal(jr_call_tree_child(tree, jr_call_tree_child(tree, 0, 2), 1), overflow);
    jr_call_tree_clear(tree);
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    Heap heap = {.fail_in = 0};
    for (size_t fail_in = 1; !heap.fail_in; fail_in++) {
        JrCallTree *tree = new_tree(&heap, fail_in, SIZE_MAX, UINT32_MAX);
        uint32_t node = 0;
        for (uint32_t function = 1; function < 200; function++) {
            bool may_fail = heap.fail_in != 0;
            uint32_t child = jr_call_tree_child(tree, node, function);
            if (may_fail && !heap.fail_in) {
                assert_int_equal(child, 0);
                child = jr_call_tree_child(tree, node, function);
            }
            assert_true(child && tree->nodes[child].parent == node);
            node = child;
        }
        jr_call_tree_clear(tree);
        assert_int_equal(heap.bytes, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(folding_keeps_the_functions_of_each_path),
        cmocka_unit_test(each_root_has_one_overflow_node),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
