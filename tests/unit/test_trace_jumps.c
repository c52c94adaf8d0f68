/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A jump has the same bytes whether it is encoded with one store or a varint at a time. */
#include "jitreg/base/varint.h"
#include "tests/unit/trace_fixture.h"

static void jumps_at_each_edge_of_a_varint(void **state)
{
    (void)state;
    static const uint32_t edges[] = {0,      1,      0x7F,   0x80,     0xFF,    0x100,
                                     0x3FFF, 0x4000, 0x407F, 0x1FFFFF, 0x200000};
    Writer *writer = writer_new(JR_MODE_TRACE);
    JrEncoder *encoder = &writer->encoder;
    write_switch(writer, 0, 1, 1);
    for (size_t step = 0; step < JR_COUNT(edges); step++) {
        for (size_t function = 0; function < JR_COUNT(edges); function++) {
            uint8_t expected[2 * JR_VARINT_MAX] = {JR_OP_JUMP};
            uint8_t *end = jr_put_varint(jr_put_varint(expected + 1, edges[step]), edges[function]);
            const uint8_t *start = encoder->next;
            jr_encode_jump(encoder, encoder->time + edges[step], edges[function]);
            assert_int_equal(encoder->next - start, end - expected);
            assert_memory_equal(start, expected, sizeof expected);
        }
    }
    free(writer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(jumps_at_each_edge_of_a_varint)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
