/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Arguments and results as text, which is valid UTF-8 without control bytes. */
#ifndef JITREG_CLI_CONSOLE_VALUE_TEXT_H
#define JITREG_CLI_CONSOLE_VALUE_TEXT_H

#include "jitreg/cli/console/buffer.h"
#include "jitreg/trace/values.h"

typedef struct {
    char text[4 * JR_STRING_MAX + 64];
} JrValueText;

/* -3, 0.5, 0x4020, NULL, "a\"b", "too lo"... or <bad pointer 0x10> */
JrValueText jr_value_text(const JrValue *value);

/* The three add nothing for NULL, and otherwise `1, 2`, `(1, 2)` and ` = 3`. */
void jr_buffer_values(JrBuffer *buffer, const JrValues *values);
void jr_buffer_arguments(JrBuffer *buffer, const JrValues *arguments);
void jr_buffer_result(JrBuffer *buffer, const JrValues *result);

#endif
