/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Figures as people read and type them. */
#include "jitreg/cli/units.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "jitreg/base/bytes.h"
#include "jitreg/cli/messages.h"
#include "jitreg/trace/player.h"

static const struct {
    const char *name;
    uint64_t size;
} time_units[] = {{"s", 1000000000}, {"ms", 1000000}, {"us", 1000}, {"µs", 1000}, {"ns", 1}};

JrFigure jr_count(uint64_t count)
{
    JrFigure figure = {""};
    char digits[24];
    int size = snprintf(digits, sizeof digits, "%" PRIu64, count);
    char *to = figure.text;
    for (int i = 0; i < size; i++) {
        if (i && (size - i) % 3 == 0)
            *to++ = ',';
        *to++ = digits[i];
    }
    return figure;
}

JrFigure jr_count_of(uint64_t count, const char *noun)
{
    JrFigure figure = jr_count(count);
    size_t size = strlen(figure.text);
    snprintf(figure.text + size, sizeof figure.text - size, " %s%s", noun, count == 1 ? "" : "s");
    return figure;
}

JrFigure jr_amount(uint64_t amount, JrClock clock)
{
    JrFigure figure;
    size_t unit = 0;
    while (unit + 1 < JR_COUNT(time_units) && amount < time_units[unit].size)
        unit++;
    uint64_t size = time_units[unit].size;
    if (clock == JR_CLOCK_INSTR)
        snprintf(figure.text, sizeof figure.text, "%.26s instr", jr_count(amount).text);
    else if (size == 1)
        snprintf(figure.text, sizeof figure.text, "%" PRIu64 " ns", amount);
    else
        snprintf(figure.text, sizeof figure.text, "%" PRIu64 ".%03" PRIu64 " %s", amount / size,
                 amount % size / (size / 1000), time_units[unit].name);
    return figure;
}

JrFigure jr_bytes(uint64_t size)
{
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
    if (size < 1024)
        return jr_count_of(size, "byte");
    size_t unit = 0;
    double scaled = (double)size / 1024;
    for (; scaled >= 1024 && unit + 1 < JR_COUNT(units); unit++)
        scaled /= 1024;
    JrFigure figure;
    snprintf(figure.text, sizeof figure.text, "%.1f %s", scaled, units[unit]);
    return figure;
}

double jr_percent(uint64_t part, uint64_t whole)
{
    return whole ? 100 * (double)part / (double)whole : 0;
}

/* Takes thousands separators too, so that a printed figure can be pasted. */
static bool read_digits(const char **text, uint64_t *value)
{
    const char *at = *text;
    for (*value = 0; isdigit((unsigned char)*at); at++) {
        if (__builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, *at - '0', value))
            return false;
        if (at[1] == ',' && strspn(at + 2, "0123456789") == 3)
            at++;
    }
    bool any = at != *text;
    *text = at;
    return any;
}

uint64_t jr_parse_count(const char *option, const char *text, uint64_t least, uint64_t most)
{
    const char *rest = text;
    uint64_t value = 0;
    if (!read_digits(&rest, &value) || *rest || value < least || value > most)
        jr_misuse("--%s takes a whole number from %s to %s, not '%s'", option, jr_count(least).text,
                  jr_count(most).text, text);
    return value;
}

JrTypedTime jr_parse_time(const char *option, const char *text)
{
    const char *rest = text;
    JrTypedTime time = {.option = option};
    bool valid =
        read_digits(&rest, &time.value) || (*rest == '.' && isdigit((unsigned char)rest[1]));
    const char *fraction = *rest == '.' ? rest + 1 : rest;
    size_t decimals = *rest == '.' ? strspn(fraction, "0123456789") : 0;
    rest = fraction + decimals;
    rest += strspn(rest, " ");
    uint64_t size = 1;
    for (size_t i = 0; i < JR_COUNT(time_units); i++)
        if (strcmp(rest, time_units[i].name) == 0) {
            time.has_unit = true;
            size = time_units[i].size;
        }
    if (!valid || (!time.has_unit && (*rest || decimals)) || time.value >= JR_TIME_MAX / size)
        jr_misuse("--%s takes a time such as 250us or 1.5s (ns, us, ms, s), or a count of "
                  "instructions, not '%s'",
                  option, text);
    time.value *= size;
    for (size_t i = 0; i < decimals; i++)
        time.value += (uint64_t)(fraction[i] - '0') * (size /= 10);
    return time;
}

uint64_t jr_time_on_clock(JrTypedTime time, JrClock clock)
{
    if (time.has_unit && clock == JR_CLOCK_INSTR)
        jr_misuse("this trace counts instructions, so --%s takes a number with no unit",
                  time.option);
    return time.value;
}
