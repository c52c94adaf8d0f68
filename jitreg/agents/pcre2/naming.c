/* SPDX-License-Identifier: GPL-2.0-or-later */
/* pcre2.so: gives the machine code of each pattern that pattern as its name. */
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <valgrind/jitreg.h>

#include "jitreg/agents/pcre2/patterns.h"
#include "jitreg/agents/pcre2/wrapping.h"

enum {
    MODES = 3,
    CODE_MAGIC = 0x50435245, /* "PCRE" */
};

/* PCRE2 has no call that says where its code is, so we read how its private structures begin. */
typedef struct {
    const char *starts[MODES];
    const void *constants[MODES];
    size_t sizes[MODES];
} MachineCode;

typedef struct {
    const void *allocator[3];
    const void *tables;
    const MachineCode *machine_code;
    uint8_t first_units[32];
    size_t size;
    uint32_t magic;
    uint32_t unused;
    uint32_t later_magic; /* newer releases have one more word before it */
} Code;

static void fail(const char *cause)
{
    static atomic_flag has_failed = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&has_failed))
        dprintf(STDERR_FILENO, "jitreg: PCRE2's patterns get no names: %s\n", cause);
}

static void remember(const Code *code, const JrPattern *pattern)
{
    int saved = errno;
    if (!jr_patterns_put(code, pattern))
        fail("out of memory");
    errno = saved;
}

static void name_machine_code(const Code *code)
{
    static const char *const prefixes[MODES] = {
        "pcre2:", "pcre2-partial-soft:", "pcre2-partial-hard:"};
    if (code->magic != CODE_MAGIC && code->later_magic != CODE_MAGIC) {
        fail("this release lays out its compiled patterns in an unknown way");
        return;
    }
    const MachineCode *machine_code = code->machine_code;
    if (!machine_code)
        return;
    /* What pcre2_serialize_decode makes has no text. */
    JrPattern pattern = {.name = {"(unknown pattern)"}};
    jr_patterns_get(code, &pattern);
    for (unsigned mode = 0; mode < MODES; mode++) {
        const char *start = machine_code->starts[mode];
        if (!start || pattern.named_modes >> mode & 1)
            continue;
        char name[32 + sizeof pattern.name.text];
        stpcpy(stpcpy(name, prefixes[mode]), pattern.name.text);
        if (VALGRIND_JIT_REGISTER_MAP(name, start, start + machine_code->sizes[mode]))
            pattern.named_modes |= 1U << mode;
    }
    remember(code, &pattern);
}

JR_WRAPPER_BODY Code *compile(size_t width, const void *text, size_t count, uint32_t options,
                              int *error, size_t *error_offset, void *context)
{
    OrigFn original;
    VALGRIND_GET_ORIG_FN(original);
    Code *code = NULL;
    CALL_FN_W_6W(code, original, text, count, options, error, error_offset, context);
    _Static_assert(PCRE2_ZERO_TERMINATED == SIZE_MAX, "jr_pattern_name takes the count as it is");
    if (code)
        remember(code, &(JrPattern){.name = jr_pattern_name(text, text ? count : 0, width)});
    return code;
}

/* A copy has no machine code until it is compiled itself. */
JR_WRAPPER_BODY Code *copy(const Code *code)
{
    OrigFn original;
    VALGRIND_GET_ORIG_FN(original);
    Code *result = NULL;
    CALL_FN_W_W(result, original, code);
    JrPattern pattern;
    if (result && jr_patterns_get(code, &pattern))
        remember(result, &(JrPattern){.name = pattern.name});
    return result;
}

JR_WRAPPER_BODY int jit_compile(const Code *code, uint32_t options)
{
    OrigFn original;
    VALGRIND_GET_ORIG_FN(original);
    int status = 0;
    CALL_FN_W_WW(status, original, code, options);
    /* One mode may have been compiled before another ran out of memory. */
    if (code && (status == 0 || status == PCRE2_ERROR_NOMEMORY))
        name_machine_code(code);
    return status;
}

JR_WRAPPER_BODY void release(const Code *code)
{
    OrigFn original;
    VALGRIND_GET_ORIG_FN(original);
    JrPattern pattern = {.named_modes = 0};
    if (code)
        jr_patterns_remove(code, &pattern);
    for (unsigned mode = 0; mode < MODES; mode++) {
        if (code && pattern.named_modes >> mode & 1)
            VALGRIND_JIT_UNREGISTER_MAP(NULL, code->machine_code->starts[mode]);
    }
    CALL_FN_v_W(original, code);
}

#define WRAPPERS(bits)                                                                             \
    JR_WRAPPER(Code *, pcre2_compile_##bits, const void *text, size_t count, uint32_t options,     \
               int *error, size_t *error_offset, void *context)                                    \
    {                                                                                              \
        return compile((bits) / 8, text, count, options, error, error_offset, context);            \
    }                                                                                              \
    JR_WRAPPER(Code *, pcre2_code_copy_##bits, const Code *code)                                   \
    {                                                                                              \
        return copy(code);                                                                         \
    }                                                                                              \
    JR_WRAPPER(Code *, pcre2_code_copy_with_tables_##bits, const Code *code)                       \
    {                                                                                              \
        return copy(code);                                                                         \
    }                                                                                              \
    JR_WRAPPER(int, pcre2_jit_compile_##bits, const Code *code, uint32_t options)                  \
    {                                                                                              \
        return jit_compile(code, options);                                                         \
    }                                                                                              \
    JR_WRAPPER(void, pcre2_code_free_##bits, const Code *code)                                     \
    {                                                                                              \
        release(code);                                                                             \
    }

WRAPPERS(8)
WRAPPERS(16)
WRAPPERS(32)
