/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The reader's messages and exit statuses. Each message is one escaped line on stderr. */
#ifndef JITREG_CLI_CONSOLE_MESSAGES_H
#define JITREG_CLI_CONSOLE_MESSAGES_H

#include <stdbool.h>

enum {
    JR_STATUS_DONE,
    JR_STATUS_FAILED, /* bad input, or I/O */
    JR_STATUS_MISUSE,
    JR_STATUS_REGRESSED,
};

#define JR_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))

JR_PRINTF(1) void jr_inform(const char *format, ...);
JR_PRINTF(1) void jr_warn(const char *format, ...);
JR_PRINTF(1) _Noreturn void jr_fail(const char *format, ...);
JR_PRINTF(1) _Noreturn void jr_misuse(const char *format, ...);

/* Hears each message first, and gives true to keep it from stderr. After the last one the program
 * ends. */
typedef bool JrListener(void *context, const char *message, bool is_last);
void jr_messages_listen(JrListener *listener, void *context);

#endif
