/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Figures as people read and type them. */
#ifndef JITREG_CLI_CONSOLE_UNITS_H
#define JITREG_CLI_CONSOLE_UNITS_H

#include <stdbool.h>
#include <stdint.h>

#include "jitreg/trace/format.h"

/* Returned by value, so `jr_count(n).text` may be an argument of printf. */
typedef struct {
    char text[48];
} JrFigure;

enum {
    JR_DECIMAL_MAX = 20
};

/* Needs JR_DECIMAL_MAX bytes of room; gives the address after the last digit, and adds no NUL. */
char *jr_put_decimal(char *to, uint64_t number);

JrFigure jr_count(uint64_t count);                      /* 1,234,567 */
JrFigure jr_count_of(uint64_t count, const char *noun); /* 1 call, 2 calls */
JrFigure jr_amount(uint64_t amount, JrClock clock);     /* 1.234 ms, or 1,234,567 instr */
JrFigure jr_bytes(uint64_t size);                       /* 1.2 MiB */
JrFigure jr_share(uint64_t part, uint64_t whole);       /* 12.3%, or <0.1% */
double jr_percent(uint64_t part, uint64_t whole);       /* 0 if `whole` is */

/* To three digits, for a crowded table: 1.23M, and 1.23 ms. Instructions have no unit. */
JrFigure jr_rounded_count(uint64_t count);
JrFigure jr_rounded_amount(uint64_t amount, JrClock clock);

/* A time or duration that the user typed, before the trace's clock is known. */
typedef struct {
    const char *option; /* NULL if none was given */
    uint64_t value;
    bool has_unit;
} JrTypedTime;

/* These end the program on misuse, naming `option`. */
uint64_t jr_parse_count(const char *option, const char *text, uint64_t least, uint64_t most);
JrTypedTime jr_parse_time(const char *option, const char *text);

/* A bare number is in the clock's own unit, as `dump` prints it. */
uint64_t jr_time_on_clock(JrTypedTime time, JrClock clock);

#endif
