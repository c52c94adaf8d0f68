/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The EMITTER and EMITTED records. */
#include "jitreg/tool/emitters/records.h"

#include "jitreg/base/varint.h"
#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/emitters/cells.h"
#include "jitreg/tool/emitters/contexts.h"
#include "jitreg/tool/emitters/tracking.h"
#include "jitreg/tool/output/recording.h"
#include "jitreg/trace/code_items.h"

static JrMap written; /* a context, to its id in the file */
static UInt *path;
static size_t path_capacity;

void emitter_records_begin(void)
{
    jr_map_free(&written, &jr_core_allocator);
    if (tracking_is_on())
        recording_event(0, &(JrFields){.kind = JR_RECORD_EMITTER});
}

static ULong write_context(UInt context)
{
    size_t count = 0;
    for (; context >= JR_WRITER_FIRST && !jr_map_get(&written, context);
         context = emitter_contexts_get(context).caller) {
        if (!JR_RESERVE(&jr_core_allocator, path, path_capacity, count + 1))
            return 0;
        path[count++] = context;
    }
    ULong id = jr_map_get(&written, context);
    while (count--) {
        ULong caller = id;
        id = written.count + 1;
        jr_map_put(&written, &jr_core_allocator, path[count], id);
        UInt function = emitter_contexts_get(path[count]).function;
        recording_event(0, &(JrFields){JR_RECORD_EMITTER, 3, {id, caller, function}, {NULL}});
    }
    return id;
}

void emitter_records_write(ULong body, UInt index, UInt writers, UInt size)
{
    UInt contexts[JR_INSTRUCTION_MAX];
    UChar data[JR_INSTRUCTION_MAX * (1 + JR_VARINT_MAX)];
    UChar *end = data;
    tracking_list_writers(writers, contexts, size);
    for (UInt first = 0, i = 0; first < size; first = i) {
        while (i < size && contexts[i] == contexts[first])
            i++;
        end = jr_put_varint(jr_put_varint(end, i - first), write_context(contexts[first]));
    }
    jr_encode_data(&recording_encoder, &(JrFields){JR_RECORD_EMITTED, 2, {body, index}, {NULL}},
                   data, (SizeT)(end - data));
}
