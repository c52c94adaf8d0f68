/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The units of .debug_info, versions 2 to 5, and their debugging information entries (DIEs).
 *
 * Only the attributes that describe inlined calls are kept. Bad input can share one long
 * abbreviation or range list among many DIEs, so all reading draws on one budget, in proportion to
 * the size of the input. */
#ifndef JITREG_DEBUGINFO_DWARF_DIES_H
#define JITREG_DEBUGINFO_DWARF_DIES_H

#include "jitreg/debuginfo/dwarf/forms.h"

enum {
    JR_TAG_INLINED_SUBROUTINE = 0x1d,
    JR_TAG_SUBPROGRAM = 0x2e
};

typedef enum {
    JR_AT_NAME,
    JR_AT_LINKAGE_NAME,
    JR_AT_ABSTRACT_ORIGIN,
    JR_AT_SPECIFICATION,
    JR_AT_CALL_FILE,
    JR_AT_CALL_LINE,
    JR_AT_LOW_PC,
    JR_AT_HIGH_PC,
    JR_AT_RANGES,
    JR_AT_STMT_LIST,
    JR_AT_COMP_DIR,
    JR_AT_STR_OFFSETS_BASE,
    JR_AT_ADDR_BASE,
    JR_AT_RNGLISTS_BASE,
    JR_AT_COUNT
} JrAttributeName;

typedef struct {
    uint64_t form; /* 0 if the DIE lacks this attribute */
    JrFormValue value;
} JrAttribute;

typedef struct {
    uint64_t tag; /* 0 ends a list of children */
    bool has_children;
    JrAttribute attributes[JR_AT_COUNT];
} JrDie;

typedef struct {
    JrUnit format;
    uint64_t start; /* in .debug_info */
    JrCursor dies;  /* on all of .debug_info up to the unit's end, at its first DIE */
    uint64_t abbreviations;
    uint64_t str_offsets_base, addr_base, rnglists_base;
    uint64_t base_address;
} JrDieUnit;

typedef struct {
    const JrDwarf *dwarf;
    const JrAllocator *allocator;
    JrDieUnit *units; /* in the section's order */
    size_t unit_count, unit_capacity;
    JrMap abbreviations; /* their offsets, by table and code */
    uint64_t budget;
} JrDies;

/* Finds the units, or none if no abbreviation is for an inlined call. `*offset` is where a failure
 * lies. This and the others that give a text give NULL, or else the cause of their failure. */
const char *jr_dies_open(JrDies *dies, const JrDwarf *dwarf, const JrAllocator *allocator,
                         uint64_t *offset);

/* Also after a failure. */
void jr_dies_close(JrDies *dies);

/* Takes `steps` from the budget. */
const char *jr_dies_spend(JrDies *dies, uint64_t steps);

/* Steps over the DIE at `cursor`, which began as a copy of the unit's. */
const char *jr_dies_read(JrDies *dies, const JrDieUnit *unit, JrCursor *cursor, JrDie *die);

/* Reads the DIE that `reference` leads to, and makes `*unit` that DIE's. */
const char *jr_dies_follow(JrDies *dies, const JrDieUnit **unit, JrAttribute reference, JrDie *die);

/* Empty if the attribute is missing, or its string cannot be found. */
JrPathPart jr_dies_string(const JrDieUnit *unit, JrAttribute attribute);

/* Whether the form is that of an address, and not of a distance. */
bool jr_dies_is_address(JrAttribute attribute);

/* False if the address lies outside .debug_addr. */
bool jr_dies_address(const JrDieUnit *unit, JrAttribute attribute, uint64_t *address);
bool jr_dies_indexed_address(const JrDieUnit *unit, uint64_t index, uint64_t *address);

#endif
