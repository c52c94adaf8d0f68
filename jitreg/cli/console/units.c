/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Figures as people read and type them. */
#include "jitreg/cli/console/units.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "jitreg/base/bytes.h"
#include "jitreg/base/quantity.h"
#include "jitreg/cli/console/messages.h"
#include "jitreg/trace/playing/player.h"

static const char *const time_units[] = {"s", "ms", "us", "ns"};

char *jr_put_decimal(char *to, uint64_t number)
{
    size_t size = 1;
    for (uint64_t power = 10; size < JR_DECIMAL_MAX && number >= power; power *= 10)
        size++;
    char *at = to + size;
    for (; number >= 100; number /= 100) {
        unsigned pair = (unsigned)(number % 100);
        *--at = (char)('0' + pair % 10);
        *--at = (char)('0' + pair / 10);
    }
    *--at = (char)('0' + (unsigned)number % 10);
    if (number >= 10)
        *--at = (char)('0' + (unsigned)number / 10);
    return to + size;
}

JrFigure jr_count(uint64_t count)
{
    JrFigure figure = {""};
    char digits[JR_DECIMAL_MAX] = "";
    size_t size = (size_t)(jr_put_decimal(digits, count) - digits);
    char *to = figure.text;
    for (size_t i = 0; i < size; i++) {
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

/* `replay` calls this for every line, so it does without printf. */
JrFigure jr_amount(uint64_t amount, JrClock clock)
{
    if (clock == JR_CLOCK_INSTR) {
        JrFigure figure = jr_count(amount);
        stpcpy(strchr(figure.text, '\0'), " instr");
        return figure;
    }
    size_t unit = JR_COUNT(time_units) - 1;
    unsigned thousandths = 0;
    for (; unit && amount >= 1000; unit--, amount /= 1000)
        thousandths = (unsigned)(amount % 1000);
    JrFigure figure = {""};
    char *end = jr_put_decimal(figure.text, amount);
    if (unit + 1 < JR_COUNT(time_units)) {
        char *point = end;
        end = jr_put_decimal(point, 1000 + thousandths); /* the 1 keeps leading zeros */
        *point = '.';
    }
    *end++ = ' ';
    stpcpy(end, time_units[unit]);
    return figure;
}

static JrFigure round_to_unit(uint64_t number, const char *const *units, size_t count)
{
    double scaled = (double)number;
    size_t unit = 0;
    for (; scaled >= 999.5 && unit + 1 < count; unit++)
        scaled /= 1000;
    int decimals = !unit || scaled >= 99.95 ? 0 : scaled >= 9.995 ? 1 : 2;
    JrFigure figure;
    snprintf(figure.text, sizeof figure.text, "%.*f%s", decimals, scaled, units[unit]);
    return figure;
}

JrFigure jr_rounded_count(uint64_t count)
{
    static const char *const units[] = {"", "k", "M", "G", "T", "P", "E"};
    return count < 10000 ? jr_count(count) : round_to_unit(count, units, JR_COUNT(units));
}

JrFigure jr_rounded_amount(uint64_t amount, JrClock clock)
{
    static const char *const units[] = {" ns", " us", " ms", " s"};
    return clock == JR_CLOCK_INSTR ? jr_rounded_count(amount)
                                   : round_to_unit(amount, units, JR_COUNT(units));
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

JrFigure jr_share(uint64_t part, uint64_t whole)
{
    JrFigure figure = {"<0.1%"};
    if (!part || jr_percent(part, whole) >= 0.05)
        snprintf(figure.text, sizeof figure.text, "%.1f%%", jr_percent(part, whole));
    return figure;
}

uint64_t jr_parse_count(const char *option, const char *text, uint64_t least, uint64_t most)
{
    uint64_t value = 0;
    bool has_unit = false;
    if (!jr_parse_duration(text, &value, &has_unit) || has_unit || value < least || value > most)
        jr_misuse("--%s takes a whole number from %s to %s, not '%s'", option, jr_count(least).text,
                  jr_count(most).text, text);
    return value;
}

JrTypedTime jr_parse_time(const char *option, const char *text)
{
    JrTypedTime time = {.option = option};
    if (!jr_parse_duration(text, &time.value, &time.has_unit) || time.value >= JR_TIME_MAX)
        jr_misuse("--%s takes a time such as 250us or 1.5s (ns, us, ms, s), or a count of "
                  "instructions, not '%s'",
                  option, text);
    return time;
}

uint64_t jr_time_on_clock(JrTypedTime time, JrClock clock)
{
    if (time.has_unit && clock == JR_CLOCK_INSTR)
        jr_misuse("this trace counts instructions, so --%s takes a number with no unit",
                  time.option);
    return time.value;
}
