/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writing a trace's texts to stdout so that they stay text. */
#include "jitreg/cli/console/print.h"

#include <elf.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/console/labels.h"
#include "jitreg/cli/console/shorten.h"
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

/* What follows a name: its object, and its file if that tells it from another. To be freed. */
char *jr_function_note(const JrFunctions *functions, uint32_t function, bool is_short)
{
    const JrFunction *item = &functions->items[function];
    const char *object = basename(jr_function_object(functions, function));
    if ((item->flags & JR_FUNCTION_UNNAMED) &&
        strncmp(jr_function_name(functions, function), object, strlen(object)) == 0)
        object = "";
    const char *file = item->has_namesake ? jr_functions_text(functions, item->file) : "";
    bool brackets = *object && *object != '[';
    return jr_format("%s%s%s%s%s%s", *object ? "  " : "", brackets ? "[" : "", object,
                     brackets ? "]" : "", *file ? "  " : "", is_short ? basename(file) : file);
}

static void add_styled(JrBuffer *buffer, JrStyle style, const char *text, size_t size)
{
    bool is_styled = size && style != JR_STYLE_PLAIN;
    if (is_styled)
        jr_buffer_text(buffer, jr_style(style));
    jr_buffer_add(buffer, text, size);
    if (is_styled)
        jr_buffer_text(buffer, jr_style(JR_STYLE_PLAIN));
}

static JrStyle name_style(const JrFunctions *functions, uint32_t function)
{
    return functions->items[function].flags & JR_FUNCTION_JIT ? JR_STYLE_JIT : JR_STYLE_PLAIN;
}

/* Of all that has been printed, so that no two functions look the same in it. */
static JrLabels labels;

size_t jr_buffer_function(JrBuffer *buffer, const JrFunctions *functions, uint32_t function,
                          size_t room)
{
    const char *name = jr_function_name(functions, function);
    if (room != SIZE_MAX)
        name = jr_label(&labels, function, name, "", MAX(room, 1)).text;
    add_styled(buffer, name_style(functions, function), name, strlen(name));
    return room == SIZE_MAX ? 0 : jr_text_width(name);
}

void jr_print_function_in(const JrFunctions *functions, uint32_t function, size_t room)
{
    const char *name = jr_function_name(functions, function);
    size_t size = strlen(name);
    char *own_note = jr_function_note(functions, function, false);
    if (room != SIZE_MAX && jr_text_width(name) + jr_text_width(own_note) > room) {
        free(own_note);
        own_note = jr_function_note(functions, function, true);
    }
    const char *note = own_note;
    if (room != SIZE_MAX) {
        JrLabel label = jr_label(&labels, function, name, note, MAX(room, 1));
        name = label.text;
        size = label.name_size;
        note = name + size;
    }
    JrBuffer buffer = {0};
    add_styled(&buffer, name_style(functions, function), name, size);
    size_t gap = strspn(note, " ");
    jr_buffer_spaces(&buffer, gap);
    add_styled(&buffer, JR_STYLE_FAINT, note + gap, strlen(note + gap));
    print_and_free(&buffer);
    free(own_note);
}

void jr_print_function_and_object(const JrFunctions *functions, uint32_t function)
{
    jr_print_function_in(functions, function, SIZE_MAX);
}

const char *jr_brief_function(const JrFunctions *functions, uint32_t function)
{
    const char *name = jr_function_name(functions, function);
    if (jr_text_width(name) <= jr_terminal_width() / 2)
        return name;
    return jr_label(&labels, function, name, "", jr_terminal_width() / 2).text;
}

size_t jr_buffer_indent(JrBuffer *buffer, uint32_t depth, size_t room)
{
    uint32_t levels = room >= 120 ? 40 : room >= 80 ? 20 : 10;
    size_t start = buffer->size;
    if (depth >= levels) {
        jr_buffer_text(buffer, "[+");
        jr_buffer_number(buffer, depth - depth % levels);
        jr_buffer_text(buffer, "] ");
    }
    jr_buffer_spaces(buffer, 2 * (depth % levels));
    return buffer->size - start;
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
