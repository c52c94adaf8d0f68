/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A compiled regular expression calls helper.c. */
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

int helper(int now);

static int on_callout(pcre2_callout_block *block, void *unused)
{
    (void)unused;
    return helper((int)block->callout_number) - 1;
}

static int search(const pcre2_code *expression, const char *text)
{
    pcre2_match_context *options = pcre2_match_context_create(NULL);
    pcre2_set_callout(options, on_callout, NULL);
    return pcre2_match(expression, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0, 0,
                       pcre2_match_data_create(1, NULL), options);
}

int main(void)
{
    int error = 0;
    size_t place = 0;
    pcre2_code *expression =
        pcre2_compile((PCRE2_SPTR) "b+(?C1)", PCRE2_ZERO_TERMINATED, 0, &error, &place, NULL);
    return pcre2_jit_compile(expression, PCRE2_JIT_COMPLETE) != 0 || search(expression, "abc") != 1;
}
