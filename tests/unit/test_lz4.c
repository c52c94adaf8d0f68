/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Compressed chunks. Buffers have their exact sizes, so that the sanitizer sees any stray byte. */
#include "jitreg/trace/lz4.h"
#include "tests/unit/trace_fixture.h"

static size_t below(uint64_t *seed, size_t limit)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (size_t)((*seed >> 32) * limit >> 32);
}

static uint8_t *copy_of(const uint8_t *bytes, size_t size)
{
    uint8_t *copy = malloc(size + !size);
    jr_copy(copy, bytes, size);
    return copy;
}

/* Noise, and repeats of all periods and lengths. To be freed. */
static uint8_t *make_input(uint64_t *seed, size_t size)
{
    uint8_t *bytes = malloc(size + !size);
    for (size_t at = 0; at < size;) {
        size_t distance = at && below(seed, 3) ? 1 + below(seed, at) % (2U << below(seed, 16)) : 0;
        for (size_t left = below(seed, 2U << below(seed, 10)); left && at < size; left--, at++)
            bytes[at] = distance ? bytes[at - distance] : (uint8_t)below(seed, 256);
    }
    return bytes;
}

/* Expands into `room` bytes, and checks that they begin `plain`. */
static bool expand(const uint8_t *block, size_t size, size_t room, const uint8_t *plain,
                   size_t *expanded)
{
    uint8_t *from = copy_of(block, size);
    uint8_t *to = malloc(room + !room);
    bool is_whole = jr_lz4_expand(to, room, from, size, expanded);
    assert_true(*expanded <= room);
    assert_true(!plain || !memcmp(to, plain, *expanded));
    free(from);
    free(to);
    return is_whole;
}

static void blocks_give_back_what_went_in(void **state)
{
    (void)state;
    static uint8_t block[2 * JR_LZ4_INPUT_MAX];
    for (uint64_t round = 0, seed = 1; round < 400; round++) {
        size_t size = round < 100 ? round : (size_t)JR_LZ4_INPUT_MAX >> below(&seed, 9);
        uint8_t *plain = make_input(&seed, size);
        size_t stored = jr_lz4_compress(block, sizeof block, plain, size);
        size_t expanded = 0;
        assert_true(expand(block, stored, size, plain, &expanded));
        assert_int_equal(expanded, size);
        assert_false(size && expand(block, stored, size - 1, plain, &expanded));

        size_t room = below(&seed, stored);
        uint8_t *tight = malloc(room + !room);
        assert_int_equal(jr_lz4_compress(tight, room, plain, size), 0);
        free(tight);
        free(plain);
    }
}

static void cut_and_damaged_blocks_stay_in_bounds(void **state)
{
    (void)state;
    uint8_t block[4096];
    for (uint64_t round = 0, seed = 2; round < 20; round++) {
        const size_t size = 2000;
        uint8_t *plain = make_input(&seed, size);
        size_t stored = jr_lz4_compress(block, sizeof block, plain, size);
        size_t expanded = 0;
        for (size_t cut = 0, before = 0; cut < stored; cut++, before = expanded) {
            expand(block, cut, size, plain, &expanded);
            assert_true(before <= expanded && expanded < size);
        }
        assert_int_equal(expanded, size - 1);
        for (int change = 0; change < 100; change++) {
            block[below(&seed, stored)] = (uint8_t)below(&seed, 256);
            expand(block, stored, size, NULL, &expanded);
        }
        free(plain);
    }
}

/* Gives the file with its chunks compressed. The one numbered `spoilt` loses its last byte. */
static const Reader *read_compressed(const Writer *writer, size_t spoilt, size_t *offset)
{
    static uint8_t file[2 * JR_CHUNK_MAX];
    static uint8_t again[JR_CHUNK_MAX];
    size_t size = sizeof(JrFileHeader);
    memcpy(file, writer->bytes, size);
    for (size_t i = 0; i < writer->chunks; i++) {
        const uint8_t *chunk = writer->bytes + writer->offsets[i];
        size_t plain = writer->offsets[i + 1] - writer->offsets[i];
        size_t stored = jr_chunk_compress(file + size, chunk, plain);
        assert_true(stored < plain / 4);
        assert_int_equal(jr_chunk_expand(again, file + size, stored), plain);
        assert_memory_equal(again + sizeof(JrChunkHeader), chunk + sizeof(JrChunkHeader),
                            plain - sizeof(JrChunkHeader));
        if (i == spoilt) {
            assert_int_equal(jr_chunk_expand(again, file + size, --stored), 0);
            *offset = size + sizeof(JrChunkHeader);
        }
        jr_chunk_seal(file + size, stored);
        size += stored;
    }
    return read_bytes(file, size);
}

static void a_bad_block_with_a_good_checksum_is_damage(void **state)
{
    (void)state;
    const size_t calls = 2000;
    Writer *writer = writer_new(JR_MODE_TRACE);
    write_function(writer, 1, 0, "f");
    write_switch(writer, 0, 1, 1);
    for (size_t i = 0; i < calls; i++) {
        write_enter(writer, 10 * i + 3, 1);
        write_exit(writer, 10 * i + 10);
    }
    write_end(writer, 0);
    size_t offset = 0;
    const Reader *reader = read_compressed(writer, SIZE_MAX, &offset);
    assert_true(reader->complete);
    assert_int_equal(reader->count, calls);
    assert_int_equal(reader->calls[calls - 1].end, 10 * calls);
    reader = read_compressed(writer, 1, &offset);
    assert_true(!reader->complete && reader->damage.found);
    assert_int_equal(reader->damage.offset, offset);
    free(writer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_give_back_what_went_in),
        cmocka_unit_test(cut_and_damaged_blocks_stay_in_bounds),
        cmocka_unit_test(a_bad_block_with_a_good_checksum_is_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
