/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writing a trace's texts to stdout so that they stay text. */
#include "jitreg/cli/console/print.h"

#include <elf.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/console/terminal.h"

static void print_and_free(JrBuffer *buffer)
{
    jr_buffer_write(buffer);
    free(buffer->bytes);
}

void jr_print_json(const char *text)
{
    JrBuffer buffer = {0};
    jr_buffer_json(&buffer, text);
    print_and_free(&buffer);
}

/* Quotes do not help when a spreadsheet splits at semicolons, so what follows one is a field too.
 */
void jr_print_csv(const char *text)
{
    bool quoted = strpbrk(text, ",;\"") != NULL;
    if (quoted)
        putchar('"');
    for (bool starts_field = true; *text; text++) {
        if (starts_field && strchr("=+-@", *text))
            putchar('\'');
        if (*text == '"')
            putchar('"');
        putchar(*text);
        starts_field = *text == ';' || (starts_field && strchr(" \"", *text));
    }
    if (quoted)
        putchar('"');
}

void jr_buffer_function(JrBuffer *buffer, const JrFunctions *functions, uint32_t function)
{
    bool jit = functions->items[function].flags & JR_FUNCTION_JIT;
    if (jit)
        jr_buffer_text(buffer, jr_style(JR_STYLE_JIT));
    jr_buffer_text(buffer, jr_function_name(functions, function));
    if (jit)
        jr_buffer_text(buffer, jr_style(JR_STYLE_PLAIN));
}

void jr_print_function_and_object(const JrFunctions *functions, uint32_t function)
{
    JrBuffer buffer = {0};
    jr_buffer_function(&buffer, functions, function);
    print_and_free(&buffer);
    const char *object = basename(jr_function_object(functions, function));
    bool in_name = (functions->items[function].flags & JR_FUNCTION_UNNAMED) &&
                   strncmp(jr_function_name(functions, function), object, strlen(object)) == 0;
    if (*object && !in_name)
        printf(*object == '[' ? "  %s%s%s" : "  %s[%s]%s", jr_style(JR_STYLE_FAINT), object,
               jr_style(JR_STYLE_PLAIN));
    const JrFunction *item = &functions->items[function];
    if (item->has_namesake && item->file)
        printf("  %s%s%s", jr_style(JR_STYLE_FAINT), jr_functions_text(functions, item->file),
               jr_style(JR_STYLE_PLAIN));
}

void jr_buffer_indent(JrBuffer *buffer, uint32_t depth)
{
    enum {
        LEVELS = 40
    };
    if (depth >= LEVELS) {
        jr_buffer_text(buffer, "[+");
        jr_buffer_number(buffer, depth - depth % LEVELS);
        jr_buffer_text(buffer, "] ");
    }
    jr_buffer_spaces(buffer, 2 * (depth % LEVELS));
}

void jr_print_indent(uint32_t depth)
{
    JrBuffer buffer = {0};
    jr_buffer_indent(&buffer, depth);
    print_and_free(&buffer);
}

const char *jr_clock_name(JrClock clock)
{
    static const char *const names[] = {"time", "instr", "cpu"};
    return names[clock];
}

const char *jr_mode_name(JrMode mode)
{
    static const char *const names[] = {JR_MODE_NAMES};
    return names[mode];
}

/* The calls in which programs mostly wait, by the numbers of the machine that made the trace. */
static const struct {
    const char *name;
    int amd64;
    int arm64;
} system_calls[] = {
    {"read", 0, 63},
    {"write", 1, 64},
    {"open", 2, -1},
    {"close", 3, 57},
    {"poll", 7, -1},
    {"mmap", 9, 222},
    {"mprotect", 10, 226},
    {"munmap", 11, 215},
    {"brk", 12, 214},
    {"ioctl", 16, 29},
    {"pread64", 17, 67},
    {"pwrite64", 18, 68},
    {"readv", 19, 65},
    {"writev", 20, 66},
    {"select", 23, -1},
    {"sched_yield", 24, 124},
    {"madvise", 28, 233},
    {"pause", 34, -1},
    {"nanosleep", 35, 101},
    {"connect", 42, 203},
    {"accept", 43, 202},
    {"sendto", 44, 206},
    {"recvfrom", 45, 207},
    {"sendmsg", 46, 211},
    {"recvmsg", 47, 212},
    {"clone", 56, 220},
    {"fork", 57, -1},
    {"vfork", 58, -1},
    {"execve", 59, 221},
    {"wait4", 61, 260},
    {"fcntl", 72, 25},
    {"flock", 73, 32},
    {"fsync", 74, 82},
    {"fdatasync", 75, 83},
    {"rt_sigtimedwait", 128, 137},
    {"rt_sigsuspend", 130, 133},
    {"futex", 202, 98},
    {"getdents64", 217, 61},
    {"clock_nanosleep", 230, 115},
    {"epoll_wait", 232, -1},
    {"waitid", 247, 95},
    {"openat", 257, 56},
    {"newfstatat", 262, 79},
    {"pselect6", 270, 72},
    {"ppoll", 271, 73},
    {"epoll_pwait", 281, 22},
    {"accept4", 288, 242},
    {"io_uring_enter", 426, 426},
    {"clone3", 435, 435},
    {"epoll_pwait2", 441, 441},
};

JrFigure jr_wait_name(const JrTrace *trace, const JrEvent *event)
{
    JrFigure name = {"turn"};
    if (event->reason != JR_PAUSE_SYSCALL)
        return name;
    uint16_t machine = trace->header.machine;
    for (size_t i = 0; i < JR_COUNT(system_calls); i++) {
        int number = machine == EM_X86_64    ? system_calls[i].amd64
                     : machine == EM_AARCH64 ? system_calls[i].arm64
                                             : -1;
        if (number >= 0 && event->number == (uint64_t)number) {
            snprintf(name.text, sizeof name.text, "%s", system_calls[i].name);
            return name;
        }
    }
    snprintf(name.text, sizeof name.text, "syscall %" PRIu64, event->number);
    return name;
}

const char *jr_code_change_name(const JrEvent *event)
{
    static const char *const names[] = {"added", "retired", "moved"};
    return names[event->reason];
}

const char *jr_recording_change_name(const JrEvent *event)
{
    return event->kind == JR_EVENT_START  ? "collection starts"
           : event->kind == JR_EVENT_STOP ? "collection stops"
           : event->kind == JR_EVENT_GAP  ? "events were lost here"
                                          : NULL;
}

char *jr_track_name(const JrTrace *trace, const JrPlayedTrack *track)
{
    const char *name = jr_trace_thread_name(trace, track->thread);
    JrFigure fibre = {""};
    if (track->fibre)
        snprintf(fibre.text, sizeof fibre.text, ", fibre %" PRIu32, track->fibre);
    return jr_format("thread %" PRIu32 "%s%s%s%s", track->thread, *name ? " (" : "", name,
                     *name ? ")" : "", fibre.text);
}
