/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/agents/hotspot/tiers.h"

#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define AT(type, base, offset) (*(type const *)((const char *)(base) + (offset)))

enum {
    MISSING = -1,
    FREE_SEGMENT = 0xFF,
    NOT_OSR = -1,
    TOP_LEVEL = 4
};

/* Offsets of fields. The first is the address of a static one. */
static struct {
    intptr_t heaps, length, items, memory, map, segment_bits, low, high, level, entry_bytecode;
    intptr_t code_begin, code_offset; /* a JDK has one of them */
} layout;

static bool is_layout_known;

static intptr_t number(void *library, const char *symbol)
{
    const int64_t *value = dlsym(library, symbol);
    return value ? *value : MISSING;
}

static intptr_t find_field(void *library, const char *type, const char *field, bool is_static)
{
    intptr_t stride = number(library, "gHotSpotVMStructEntryArrayStride");
    intptr_t type_at = number(library, "gHotSpotVMStructEntryTypeNameOffset");
    intptr_t field_at = number(library, "gHotSpotVMStructEntryFieldNameOffset");
    intptr_t value_at = number(library, is_static ? "gHotSpotVMStructEntryAddressOffset"
                                                  : "gHotSpotVMStructEntryOffsetOffset");
    const char *const *table = dlsym(library, "gHotSpotVMStructs");
    if (!table || !*table || stride <= 0 || type_at < 0 || field_at < 0 || value_at < 0)
        return MISSING;
    for (const char *entry = *table; AT(char *, entry, type_at); entry += stride)
        if (strcmp(AT(char *, entry, type_at), type) == 0 &&
            strcmp(AT(char *, entry, field_at), field) == 0)
            return AT(intptr_t, entry, value_at);
    return MISSING;
}

static intptr_t need_field(void *library, const char *type, const char *field, bool is_static)
{
    intptr_t found = find_field(library, type, field, is_static);
    is_layout_known &= found != MISSING;
    return found;
}

void hs_tiers_start(JavaVM *vm)
{
    Dl_info info;
    void *jvm = dladdr((void *)(*vm)->GetEnv, &info)
                    ? dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
                    : NULL;
    if (!jvm)
        return;
    is_layout_known = true;
    layout.heaps = need_field(jvm, "CodeCache", "_heaps", true);
    layout.length = find_field(jvm, "GenericGrowableArray", "_len", false);
    if (layout.length == MISSING)
        layout.length = need_field(jvm, "GrowableArrayBase", "_len", false);
    layout.items = need_field(jvm, "GrowableArray<int>", "_data", false);
    layout.memory = need_field(jvm, "CodeHeap", "_memory", false);
    layout.map = need_field(jvm, "CodeHeap", "_segmap", false);
    layout.segment_bits = need_field(jvm, "CodeHeap", "_log2_segment_size", false);
    layout.low = need_field(jvm, "VirtualSpace", "_low", false);
    layout.high = need_field(jvm, "VirtualSpace", "_high", false);
    layout.level = need_field(jvm, "nmethod", "_comp_level", false);
    layout.entry_bytecode = need_field(jvm, "nmethod", "_entry_bci", false);
    layout.code_begin = find_field(jvm, "CodeBlob", "_code_begin", false);
    if (layout.code_begin == MISSING)
        layout.code_offset = need_field(jvm, "CodeBlob", "_code_offset", false);
    dlclose(jvm);
}

/* A heap's map has a byte for each segment, which says how far to go back toward its block. */
static const char *block_in(const char *heap, const char *code)
{
    const char *low = AT(char *, heap, layout.memory + layout.low);
    if (code < low || code >= AT(char *, heap, layout.memory + layout.high))
        return NULL;
    const uint8_t *map = AT(uint8_t *, heap, layout.map + layout.low);
    int bits = AT(int, heap, layout.segment_bits);
    ptrdiff_t segment = (code - low) >> bits;
    for (uint8_t back; (back = map[segment]); segment -= back)
        if (back == FREE_SEGMENT || back > segment)
            return NULL;
    return low + (segment << bits);
}

static bool is_header_of(const char *header, const char *code)
{
    if (layout.code_begin != MISSING)
        return AT(char *, header, layout.code_begin) == code;
    return AT(int, header, layout.code_offset) == code - header;
}

static const char *find_header(const char *code)
{
    const char *heaps = AT(char *, layout.heaps, 0); /* NOLINT(performance-no-int-to-ptr) */
    const char *block = NULL;
    for (int i = 0; heaps && !block && i < AT(int, heaps, layout.length); i++)
        block = block_in(AT(char **, heaps, layout.items)[i], code);
    /* The block's own header takes one word or two, by the JDK. */
    for (size_t words = 2; block && words > 0; words--)
        if (is_header_of(block + words * sizeof(void *), code))
            return block + words * sizeof(void *);
    return NULL;
}

HsTier hs_tier_of(const char *code)
{
    const char *header = is_layout_known ? find_header(code) : NULL;
    /* The level is an int or a byte, by the JDK, and both of our machines are little-endian. */
    int level = header ? AT(uint8_t, header, layout.level) : 0;
    if (level < 1 || level > TOP_LEVEL)
        return (HsTier){0, false};
    return (HsTier){level, AT(int, header, layout.entry_bytecode) != NOT_OSR};
}
