/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Takes each line for the name of generated code, and matches the list against itself. */
#include <string.h>

#include "fuzz.h"
#include "jitreg/cli/compare/matching.h"
#include "jitreg/cli/compare/origins.h"

enum {
    NAMES_MAX = 32
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    JrStrings texts = {0};
    JrCandidate candidates[2 * NAMES_MAX];
    size_t count = 0;
    char *rest = text;
    for (uint32_t name = 0; rest && name < NAMES_MAX; name++) {
        JrOrigin origin = jr_origin_of(strsep(&rest, "\n"));
        JrCandidate candidate = {.function = name, .line = origin.line, .column = origin.column};
        candidate.stem = jr_strings_add(&texts, &fuzz_heap, origin.stem, strlen(origin.stem));
        candidate.path = jr_strings_add(&texts, &fuzz_heap, origin.path, strlen(origin.path));
        for (candidate.side = JR_OLD; candidate.side <= JR_NEW; candidate.side++)
            candidates[count++] = candidate;
        jr_origin_free(&origin);
    }
    uint32_t most = jr_match(candidates, count, &texts);
    uint32_t matches[NAMES_MAX] = {0};
    for (const JrCandidate *each = candidates; each < candidates + count; each++) {
        assert(each->match && each->match <= most && !each->is_doubtful);
        assert(!matches[each->function] || matches[each->function] == each->match);
        matches[each->function] = each->match;
    }
    jr_strings_free(&texts, &fuzz_heap);
    free(text);
    return 0;
}
