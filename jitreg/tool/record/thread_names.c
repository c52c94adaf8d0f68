/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The names and kernel's ids of threads. */
#include "jitreg/tool/record/thread_names.h"

#include "pub_tool_vki.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcproc.h"

#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/output/recording.h"
#include "jitreg/tool/symbols/functions.h"

enum {
    NAME_SIZE = 16,
    KEPT = 1 << 16, /* threads this many apart share a place */
};

typedef struct {
    UInt thread; /* 0 in an unused place */
    Int kernel_id;
    HChar name[NAME_SIZE];
} ThreadName;

static ThreadName *names;
static size_t capacity;
static HChar valgrinds_name[NAME_SIZE];

void thread_names_start(void)
{
    VG_(prctl)(VKI_PR_GET_NAME, (UWord)valgrinds_name, 0, 0, 0);
}

static void write_name(const ThreadName *known)
{
    recording_fact(&(JrFields){JR_RECORD_THREAD,
                               2,
                               {known->thread, (uint64_t)known->kernel_id},
                               {functions_escape(known->name)}});
}

/* The kernel also knows the names that other threads gave it. */
void thread_names_update(UInt thread)
{
    ThreadName now = {thread, VG_(gettid)(), ""};
    VG_(prctl)(VKI_PR_GET_NAME, (UWord)now.name, 0, 0, 0);
    if (VG_STREQ(now.name, valgrinds_name))
        jr_zero(now.name, sizeof now.name);
    if (!jr_grow(&jr_core_allocator, &names, &capacity, thread % KEPT + 1, sizeof now) ||
        jr_equal(&names[thread % KEPT], &now, sizeof now))
        return;
    names[thread % KEPT] = now;
    write_name(&now);
}

void thread_names_clear(void)
{
    jr_zero(names, capacity * sizeof *names);
}

void thread_names_write_all(void)
{
    for (size_t i = 0; i < capacity; i++) {
        if (names[i].thread)
            write_name(&names[i]);
    }
}
