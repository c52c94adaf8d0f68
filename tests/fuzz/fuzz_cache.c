/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The input as a file of the translation cache, and as one translation, which no checksum guards
 * here. What decodes must come out the same when it is encoded and decoded again. */
#include "jitreg/cache/store.h"
#include "jitreg/cache/translation.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

typedef struct {
    const uint8_t *bytes;
    size_t size;
} Input;

static bool read_old(void *context, void *to, size_t size, uint64_t offset)
{
    const Input *input = context;
    assert(offset <= input->size && size <= input->size - offset);
    memcpy(to, input->bytes + offset, size);
    return true;
}

static bool discard(void *context, const void *from, size_t size)
{
    (void)context, (void)from, (void)size;
    return true;
}

static bool decodes(void *context, const uint8_t *bytes, size_t size)
{
    static JrTranslation first;
    static JrTranslation second;
    static uint8_t encoded[1 << 19];
    (void)context;
    if (!jr_translation_decode(&first, bytes, size))
        return false;
    size_t encoded_size = jr_translation_encode(&first, encoded, sizeof encoded);
    assert(jr_translation_decode(&second, encoded, encoded_size));
    assert(first.code_size == second.code_size);
    uint8_t *code = malloc(2UL * first.code_size);
    jr_translation_fill_in(&first, code);
    jr_translation_fill_in(&second, code + first.code_size);
    assert(memcmp(code, code + first.code_size, first.code_size) == 0);
    free(code);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    decodes(NULL, data, size);
    Input input = {data, size};
    JrStore *store =
        jr_store_open(&fuzz_heap, (JrStoreFiles){read_old, discard, &input}, 0, size, 1 << 20);
    for (uint64_t key = 0; key < 8; key++) {
        if (!jr_store_find(store, key, decodes, NULL))
            jr_store_add(store, key, data, size);
    }
    assert(jr_store_finish(store) != JR_STORE_FAILED);
    jr_store_close(store);
    return 0;
}
