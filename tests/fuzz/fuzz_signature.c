/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Any text is refused at a place within it, or is a signature whose arguments lie apart. */
#include <string.h>

#include "jitreg/trace/signature.h"
#include "tests/fuzz/fuzz.h"

static void check_places(const JrSignature *signature, unsigned integer_registers)
{
    const unsigned most[] = {integer_registers, 8, JR_ARGUMENTS_MAX};
    unsigned used[3] = {0};
    for (unsigned i = 0; i < signature->count; i++) {
        unsigned type = signature->arguments[i];
        JrArgumentPlace place = jr_signature_place(signature, i, integer_registers);
        unsigned own = jr_type_is_float(type) ? JR_IN_FLOAT_REGISTER : JR_IN_INTEGER_REGISTER;
        assert(type > JR_TYPE_VOID && type <= JR_TYPE_STR);
        assert(place.kind == (used[own] < most[own] ? own : JR_IN_STACK_WORD));
        assert(place.number == used[place.kind]);
        used[place.kind]++;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = jr_copy_text(&fuzz_heap, (const char *)data, size);
    JrSignature signature;
    size_t offset = 0;
    const char *problem = jr_signature_parse(text, &signature, &offset);
    assert(offset <= strlen(text) && signature.count <= JR_ARGUMENTS_MAX);
    if (!problem) {
        assert(!text[offset] && signature.result <= JR_TYPE_STR);
        check_places(&signature, 6);
        check_places(&signature, 8);
    }
    free(text);
    return 0;
}
