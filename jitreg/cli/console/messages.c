/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The reader's messages. */
#include "jitreg/cli/console/messages.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jitreg/base/text.h"
#include "jitreg/cli/console/terminal.h"

__attribute__((format(printf, 2, 0))) static void say(const char *kind, const char *format,
                                                      va_list arguments)
{
    char text[2 * JR_NAME_MAX];
    static char escaped[4 * sizeof text];
    vsnprintf(text, sizeof text, format, arguments);
    jr_text_escape(escaped, text, strlen(text));
    jr_progress_clear();
    fflush(stdout);
    fprintf(stderr, "jitreg: %s%s\n", kind, escaped);
}

#define SAY(kind, format)                                                                          \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        say(kind, format, arguments);                                                              \
        va_end(arguments);                                                                         \
    } while (0)

void jr_inform(const char *format, ...)
{
    SAY("", format);
}

void jr_warn(const char *format, ...)
{
    SAY("warning: ", format);
}

void jr_fail(const char *format, ...)
{
    SAY("", format);
    exit(JR_STATUS_FAILED);
}

void jr_misuse(const char *format, ...)
{
    SAY("", format);
    exit(JR_STATUS_MISUSE);
}
