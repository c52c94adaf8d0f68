/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The arguments of a call, or its result: how they are written, read and compared. */
#ifndef JITREG_TRACE_VALUES_H
#define JITREG_TRACE_VALUES_H

#include "jitreg/base/alloc.h"
#include "jitreg/base/cursor.h"
#include "jitreg/trace/encoder.h"

typedef struct {
    uint64_t bits; /* a 32-bit type has zeros above its own; of a string, its address */
    uint8_t type;  /* JrType, and never JR_TYPE_VOID */
    uint8_t state; /* JrValueState */
    char text[JR_STRING_MAX + 1]; /* the guest's bytes, which are not escaped */
} JrValue;

typedef struct JrValues {
    size_t count;
    JrValue items[];
} JrValues;

static inline size_t jr_values_size(size_t count)
{
    return sizeof(JrValues) + count * sizeof(JrValue);
}

/* To be freed. NULL for NULL, and when memory runs out. */
JrValues *jr_values_copy(const JrAllocator *allocator, const JrValues *values);

/* The record for one of them, which points into it. `kind` is JR_RECORD_ARGUMENT or _RESULT. */
JrFields jr_values_record(const JrValues *values, size_t index, JrRecordKind kind);

/* Adds such a record to `values`, which has room for JR_ARGUMENTS_MAX, and says whether they are
 * now all there. One that is malformed or out of turn empties the list. */
bool jr_values_add(JrValues *values, JrCursor *fields);

/* Whether two runs agree on a value. Addresses count only as null or not, and all NaNs are one. */
bool jr_values_agree(const JrValue *a, const JrValue *b);

#endif
