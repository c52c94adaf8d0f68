/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The reader's messages. */
#include "jitreg/cli/console/messages.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jitreg/base/text.h"
#include "jitreg/cli/console/terminal.h"

static JrListener *hear;
static void *hearer;

void jr_messages_listen(JrListener *listener, void *context)
{
    hear = listener;
    hearer = context;
}

__attribute__((format(printf, 3, 0))) static void say(const char *kind, bool is_last,
                                                      const char *format, va_list arguments)
{
    char text[2 * JR_NAME_MAX];
    static char escaped[4 * sizeof text];
    size_t start = (size_t)(stpcpy(text, kind) - text);
    vsnprintf(text + start, sizeof text - start, format, arguments);
    jr_text_escape(escaped, text, strlen(text));
    if (hear && hear(hearer, escaped, is_last))
        return;
    jr_progress_clear();
    fflush(stdout);
    fprintf(stderr, "jitreg: %s\n", escaped);
}

#define SAY(kind, is_last, format)                                                                 \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        say(kind, is_last, format, arguments);                                                     \
        va_end(arguments);                                                                         \
    } while (0)

void jr_inform(const char *format, ...)
{
    SAY("", false, format);
}

void jr_warn(const char *format, ...)
{
    SAY("warning: ", false, format);
}

void jr_fail(const char *format, ...)
{
    SAY("", true, format);
    exit(JR_STATUS_FAILED);
}

void jr_misuse(const char *format, ...)
{
    SAY("", true, format);
    exit(JR_STATUS_MISUSE);
}
