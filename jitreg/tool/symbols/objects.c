/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The ELF objects that the guest has mapped, and the bounds of the functions in them. */
#include "jitreg/tool/symbols/objects.h"

#include <elf.h>

#include "pub_tool_vki.h"

#include "pub_tool_aspacehl.h"
#include "pub_tool_aspacemgr.h"
#include "pub_tool_debuginfo.h"
#include "pub_tool_libcassert.h"
#include "pub_tool_mallocfree.h"

#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/arch.h"
#include "jitreg/tool/core_access.h"
#include "jitreg/tool/symbols/functions.h"

/* The version and three encodings with which every linker begins .eh_frame_hdr. */
enum {
    FRAME_INDEX_FORM = 0x3B031B01
};

static Object *objects;
static size_t count;
static size_t capacity;

/* The nearest mapping of the file's start at or below the segment, or 0. */
static Addr find_header(const NSegment *segment)
{
    Addr header = 0;
    Int found = 0;
    ULong device = segment->dev;
    ULong inode = segment->ino;
    Addr limit = segment->start;
    Addr *starts = VG_(get_segment_starts)(SkFileC, &found);
    for (Int i = 0; i < found && starts[i] <= limit; i++) {
        const NSegment *other = VG_(am_find_nsegment)(starts[i]);
        if (other && other->dev == device && other->ino == inode && other->offset == 0)
            header = other->start;
    }
    VG_(free)(starts);
    return header;
}

static void read_program_headers(Object *object, Addr at, ULong offset)
{
    Elf64_Ehdr header;
    if (!at || !VG_(jit_read_guest)(&header, at, sizeof header) ||
        !jr_equal(header.e_ident, ELFMAG, SELFMAG))
        return;
    Addr index = 0;
    Bool has_bias = False;
    for (UInt i = 0; i < header.e_phnum; i++) {
        Elf64_Phdr part;
        if (!VG_(jit_read_guest)(&part, at + header.e_phoff + i * sizeof part, sizeof part))
            break;
        if (part.p_type == PT_GNU_EH_FRAME)
            index = part.p_vaddr;
        if (part.p_type != PT_LOAD)
            continue;
        if (!has_bias)
            object->bias = at + part.p_offset - part.p_vaddr;
        has_bias = True;
        if ((part.p_flags & PF_X) &&
            object->start - offset == object->bias + part.p_vaddr - part.p_offset)
            object->is_elf = True;
    }
    UInt words[3];
    if (index && VG_(jit_read_guest)(words, object->bias + index, sizeof words) &&
        words[0] == FRAME_INDEX_FORM) {
        object->frame_index = object->bias + index;
        object->frame_count = words[2];
    }
}

static Addr find_text(const Object *object)
{
    for (const DebugInfo *di = VG_(next_DebugInfo)(NULL); di; di = VG_(next_DebugInfo)(di)) {
        Addr start = VG_(DebugInfo_get_text_avma)(di);
        if (start < object->end && start + VG_(DebugInfo_get_text_size)(di) > object->start)
            return start > object->start ? start : object->start;
    }
    return 0;
}

Object *objects_find(Addr address)
{
    static size_t latest;
    for (size_t tried = 0; tried < count; tried++, latest++) {
        latest = latest < count ? latest : 0;
        if (address >= objects[latest].start && address < objects[latest].end)
            return &objects[latest];
    }
    const NSegment *segment = VG_(am_find_nsegment)(address);
    if (!segment)
        return NULL;
    Object object = {.start = segment->start, .end = segment->end + 1};
    ULong offset = (ULong)segment->offset;
    const HChar *path = segment->kind == SkFileC ? VG_(am_get_filename)(segment) : NULL;
    if (path) {
        Addr header = find_header(segment);
        object.path = functions_find_path(path);
        object.text = find_text(&object);
        read_program_headers(&object, header, offset);
    } else {
        /* Some programs move their text into anonymous huge pages. */
        const DebugInfo *di = VG_(find_DebugInfo)(VG_(current_DiEpoch)(), address);
        if (!di)
            return NULL;
        Addr text_end = VG_(DebugInfo_get_text_avma)(di) + VG_(DebugInfo_get_text_size)(di);
        object.text = address;
        object.start = VG_MAX(object.start, VG_(DebugInfo_get_text_avma)(di));
        object.end = VG_MIN(object.end, text_end);
        object.bias = (Addr)VG_(DebugInfo_get_text_bias)(di);
        object.path = functions_find_path(VG_(DebugInfo_get_filename)(di));
    }
    object.is_elf |= object.text != 0;
    if (object.text)
        core_load_debug_info(object.text);
    Bool reserved = JR_RESERVE(&jr_core_allocator, objects, capacity, count + 1);
    tl_assert(reserved);
    objects[count] = object;
    return &objects[count++];
}

Bool objects_forget(Addr start, Addr end)
{
    size_t known = count;
    for (size_t i = count; i--;) {
        if (objects[i].start < end && start < objects[i].end)
            objects[i] = objects[--count];
    }
    return count < known;
}

const DebugInfo *objects_debug_info(const Object *object)
{
    return object->text ? VG_(find_DebugInfo)(VG_(current_DiEpoch)(), object->text) : NULL;
}

Bool objects_symbol(const Object *object, Addr address, Extent *extent)
{
    *extent = (Extent){object->start, object->end, NULL};
    const DebugInfo *di = objects_debug_info(object);
    for (Int low = 0, high = di ? core_symbol_count(di) : 0; low < high;) {
        Int middle = low + (high - low) / 2;
        CoreSymbol symbol = core_symbol(di, middle);
        if (address < symbol.start) {
            high = middle;
            extent->end = VG_MIN(extent->end, symbol.start);
        } else if (address - symbol.start >= symbol.size) {
            low = middle + 1;
            extent->start = VG_MAX(extent->start, symbol.start + symbol.size);
        } else {
            *extent = (Extent){symbol.start, symbol.start + symbol.size, symbol.name};
            return True;
        }
    }
    return False;
}

static Bool find_described_function(const Object *object, Addr address, Extent *extent)
{
    const Addr index = object->frame_index;
    Int entry[2]; /* the function and its frame description, both relative to the index */
    Int best[2] = {0, 0};
    for (UInt low = 0, high = object->frame_count; low < high;) {
        UInt middle = low + (high - low) / 2;
        if (!VG_(jit_read_guest)(entry, index + 12 + middle * sizeof entry, sizeof entry))
            return False;
        if (index + (Addr)entry[0] <= address) {
            jr_copy(best, entry, sizeof best);
            low = middle + 1;
        } else {
            extent->end = VG_MIN(extent->end, index + (Addr)entry[0]);
            high = middle;
        }
    }
    /* After its length and link, a description has the start, relative to itself, and the size. */
    Addr start = index + (Addr)best[0];
    Addr fields = index + (Addr)best[1] + 8;
    if (!best[1] || !VG_(jit_read_guest)(entry, fields, sizeof entry) ||
        fields + (Addr)entry[0] != start)
        return False;
    Addr end = start + (UInt)entry[1];
    if (address >= end || start < extent->start) {
        extent->start = VG_MAX(extent->start, VG_MIN(end, address));
        return False;
    }
    extent->start = start;
    extent->end = VG_MIN(extent->end, end);
    return True;
}

static SizeT count_labels_up_to(const JitLabel *labels, SizeT high, Addr address)
{
    SizeT low = 0;
    while (low < high) {
        SizeT middle = low + (high - low) / 2;
        if (labels[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A label reaches to the next. Inside a function that is `described`, plain ones do not count. */
static Bool find_label(const DebugInfo *di, Addr address, Bool described, Extent *extent)
{
    SizeT total = 0;
    const JitLabel *labels = VG_(jit_labels)(di, &total);
    SizeT below = count_labels_up_to(labels, total, address);
    for (SizeT i = below; i < total && labels[i].address < extent->end; i++) {
        if (!described || !labels[i].is_plain)
            extent->end = labels[i].address;
    }
    for (SizeT i = below; i-- && labels[i].address >= extent->start;) {
        if (described && labels[i].is_plain && labels[i].address > extent->start)
            continue;
        *extent = (Extent){labels[i].address, extent->end, labels[i].name};
        return True;
    }
    return False;
}

Bool objects_unsized_function(const Object *object, Addr address, Extent *extent)
{
    const DebugInfo *di = objects_debug_info(object);
    Bool described = find_described_function(object, address, extent);
    if (!di)
        return described;
    /* _init has no size, and must not take in the sections that follow it. */
    const Addr borders[] = {VG_(DebugInfo_get_plt_avma)(di), VG_(DebugInfo_get_text_avma)(di)};
    for (size_t i = 0; !described && i < JR_COUNT(borders); i++) {
        if (borders[i] <= address)
            extent->start = VG_MAX(extent->start, borders[i]);
        else
            extent->end = VG_MIN(extent->end, borders[i]);
    }
    return find_label(di, address, described, extent) || described;
}

Bool objects_is_stub(const Object *object, Addr address)
{
    const DebugInfo *di = objects_debug_info(object);
    if (di && address - VG_(DebugInfo_get_plt_avma)(di) < VG_(DebugInfo_get_plt_size)(di))
        return True;
    uint8_t code[ARCH_STUB_SIZE];
    return VG_(jit_read_guest)(code, address, sizeof code) && arch_is_stub(code);
}
