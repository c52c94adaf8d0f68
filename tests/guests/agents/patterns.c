/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Compiles and uses patterns in each way that PCRE2's agent follows. */
#ifndef PCRE2_CODE_UNIT_WIDTH
#define PCRE2_CODE_UNIT_WIDTH 8
#endif
#include <pcre2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A block of just the right size, with no terminator. */
static PCRE2_UCHAR *widen(const char *text)
{
    size_t count = strlen(text);
    PCRE2_UCHAR *units = malloc(count * sizeof *units + !count);
    for (size_t i = 0; i < count; i++)
        units[i] = (unsigned char)text[i];
    return units;
}

static pcre2_code *compile(const char *pattern)
{
    int error = 0;
    size_t place = 0;
    PCRE2_UCHAR *units = widen(pattern);
    pcre2_code *code = pcre2_compile(units, strlen(pattern), 0, &error, &place, NULL);
    free(units);
    return code;
}

static void search(const pcre2_code *code, const PCRE2_UCHAR *units, size_t count, uint32_t options)
{
    pcre2_match_data *result = pcre2_match_data_create(4, NULL);
    int status = pcre2_match(code, units, count, 0, options, result, NULL);
    if (status > 0 || status == PCRE2_ERROR_PARTIAL)
        printf("%zu-%zu ", pcre2_get_ovector_pointer(result)[0],
               pcre2_get_ovector_pointer(result)[1]);
    printf("%d\n", status);
    pcre2_match_data_free(result);
}

/* Subjects of 45 lengths, so that vectors meet their ends in every way. */
static void use(pcre2_code *code, uint32_t mode, uint32_t options)
{
    static const char text[] = "the quick brown fox took 125ms over\na lazy dog";
    if (pcre2_jit_compile(code, mode) != 0)
        exit(2);
    for (size_t count = 1; count <= 45; count++) {
        char *start = strndup(text, count);
        PCRE2_UCHAR *units = widen(start);
        search(code, units, count, options);
        free(units);
        free(start);
    }
}

static void misuse(const char *how)
{
    pcre2_code *code = compile("lazy");
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    PCRE2_UCHAR *units = strcmp(how, "unset") == 0 ? malloc(8 * sizeof *units) : widen("12345678");
    if (strcmp(how, "freed") == 0)
        free(units);
    search(code, units, strcmp(how, "long") == 0 ? 9 : 8, 0); /* NOLINT: the bug */
    pcre2_code_free(code);
    exit(0);
}

/* The arguments are patterns, or "--" and a way of misuse. */
int main(int count, char **arguments)
{
    if (count == 3 && strcmp(arguments[1], "--") == 0)
        misuse(arguments[2]);
    for (int i = 1; i < count; i++) {
        pcre2_code *code = compile(arguments[i]);
        if (!code) {
            puts("refused");
            continue;
        }
        pcre2_code *copy = pcre2_code_copy(code);
        use(code, PCRE2_JIT_COMPLETE, 0);
        use(code, PCRE2_JIT_PARTIAL_HARD, PCRE2_PARTIAL_HARD);
        pcre2_code_free(code);
        use(copy, PCRE2_JIT_PARTIAL_SOFT, PCRE2_PARTIAL_SOFT);
        pcre2_code_free(copy);
    }
    return 0;
}
