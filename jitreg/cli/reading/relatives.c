/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Process ids are used again, so a child must also have begun while its parent's file was open. */
#include "jitreg/cli/reading/relatives.h"

#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/console/shorten.h"
#include "jitreg/cli/console/units.h"
#include "jitreg/trace/trace.h"

#define SECOND UINT64_C(1000000000)

enum {
    BEGINNING = 128 * 1024, /* holds the chunk that names the parent */
    LISTED_MAX = 8,
    COMMAND_WIDTH = 48,
};

typedef struct {
    const char *path;
    uint32_t pid;
    uint64_t parent;
    uint64_t start;
    uint64_t end;
    char *command;
    size_t run; /* the index of its first process */
} Process;

static bool read_at(void *descriptor, uint64_t offset, void *to, size_t size)
{
    return pread(*(int *)descriptor, to, size, (off_t)offset) == (ssize_t)size;
}

/* Only the whole file tells the command, which changes at an exec. */
static bool describe(Process *process, bool reads_all)
{
    struct stat status;
    if (stat(process->path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    int descriptor = open(process->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    uint64_t size = (uint64_t)(reads_all ? status.st_size : MIN(status.st_size, BEGINNING));
    JrFunctions functions = {.allocator = &jr_heap};
    JrTrace trace;
    bool is_read =
        jr_trace_open(&trace, (JrByteSource){read_at, &descriptor, size}, &functions) == JR_READ_OK;
    if (is_read) {
        process->pid = trace.header.pid;
        process->parent = strtoull(jr_trace_info(&trace, "parent"), NULL, 10);
        process->start = trace.header.start_time;
        process->end = ((uint64_t)status.st_mtime + 2) * SECOND; /* file times may be coarse */
        if (reads_all)
            process->command = jr_shorten(jr_trace_info(&trace, "command"), COMMAND_WIDTH);
    }
    jr_trace_close(&trace);
    jr_functions_free(&functions);
    close(descriptor);
    return is_read;
}

static int compare_starts(const void *first, const void *second)
{
    uint64_t a = ((const Process *)first)->start;
    uint64_t b = ((const Process *)second)->start;
    return (a > b) - (a < b);
}

static void find_runs(Process *processes, size_t count)
{
    JrMap latest = {0}; /* a process id, to an index plus one */
    qsort(processes, count, sizeof *processes, compare_starts);
    for (size_t i = 0; i < count; i++) {
        uint64_t parent = jr_map_get(&latest, processes[i].parent);
        bool was_alive = parent && processes[i].start <= processes[parent - 1].end;
        processes[i].run = was_alive ? processes[parent - 1].run : i;
        jr_map_put(&latest, &jr_heap, processes[i].pid, i + 1);
    }
    jr_map_free(&latest, &jr_heap);
}

static void list(Process *processes, size_t count, const Process *own)
{
    size_t others = 0;
    size_t strangers = 0;
    for (Process *process = processes; process < processes + count; process++) {
        strangers += process->run != own->run;
        if (process->run != own->run || process->pid == own->pid)
            continue;
        if (!others)
            jr_inform("that is one process of its run, and these are left out:");
        if (others++ < LISTED_MAX)
            jr_inform("  %s  %s", process->path, describe(process, true) ? process->command : "");
        free(process->command);
    }
    if (others > LISTED_MAX)
        jr_inform("  ... and %s more", jr_count(others - LISTED_MAX).text);
    if (others)
        jr_inform("name the ones that you want%s",
                  strangers ? "; jitreg.out.* would add other runs" : ", or jitreg.out.* for all");
}

void jr_relatives_mention(const char *path)
{
    static bool is_done;
    glob_t found = {0};
    if (is_done || glob("jitreg.out.*", 0, NULL, &found) != 0)
        return;
    is_done = true;
    Process *processes = jr_alloc(&jr_heap, found.gl_pathc, sizeof *processes);
    size_t count = 0;
    for (size_t i = 0; found.gl_pathc > 1 && i < found.gl_pathc; i++) {
        processes[count].path = found.gl_pathv[i];
        count += describe(&processes[count], false);
    }
    find_runs(processes, count);
    for (size_t i = 0; i < count; i++)
        if (strcmp(processes[i].path, path) == 0)
            list(processes, count, &processes[i]);
    free(processes);
    globfree(&found);
}
