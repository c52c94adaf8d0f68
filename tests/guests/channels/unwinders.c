/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Linked with tables.c and --wrap, this sends its __register_frame and __deregister_frame to the
 * pair of functions that REGISTER_WITH names. The __unw ones are LLVM's, and the others libgcc's.
 */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

void __register_frame_info(const void *frames, void *object);
void __register_frame_info_bases(const void *frames, void *object, void *text, void *data);
void __register_frame_info_table(void *table, void *object);
void *__deregister_frame_info(const void *frames);
void __unw_add_dynamic_eh_frame_section(void *frames) __attribute__((weak));
void __unw_remove_dynamic_eh_frame_section(void *frames) __attribute__((weak));
void __unw_add_dynamic_fde(void *fde) __attribute__((weak));
void __unw_remove_dynamic_fde(void *fde) __attribute__((weak));

static void *object[16];
static void *table[2];

static bool is(const char *way)
{
    const char *wanted = getenv("REGISTER_WITH");
    return wanted && strcmp(wanted, way) == 0;
}

static void each_fde(char *record, void (*take)(void *))
{
    for (unsigned *head; *(head = (unsigned *)record); record += sizeof *head + head[0]) {
        if (head[1])
            take(record);
    }
}

/* LLVM 14 takes the final 0 for a CIE as long as the last one, and stops only at a bad record. */
static void add_section(unsigned *frames)
{
    unsigned *end = frames;
    while (*end)
        end += 1 + *end / sizeof *end;
    memcpy(end + 1 + *frames / sizeof *end, (unsigned[]){4, 0, 0xFF}, 3 * sizeof *end);
    __unw_add_dynamic_eh_frame_section(frames);
}

void __wrap___register_frame(void *frames)
{
    table[0] = frames;
    if (is("info"))
        __register_frame_info(frames, object);
    else if (is("bases"))
        __register_frame_info_bases(frames, object, NULL, NULL);
    else if (is("table"))
        __register_frame_info_table(table, object);
    else if (is("section"))
        add_section(frames);
    else
        each_fde(frames, __unw_add_dynamic_fde);
}

void __wrap___deregister_frame(void *frames)
{
    if (is("section"))
        __unw_remove_dynamic_eh_frame_section(frames);
    else if (is("fde"))
        each_fde(frames, __unw_remove_dynamic_fde);
    else
        __deregister_frame_info(is("table") ? (void *)table : frames);
}
