/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sizes and durations as users type them. */
#include "jitreg/base/quantity.h"

#include "jitreg/base/bytes.h"

/* The value is digits / divisor. */
typedef struct {
    uint64_t digits;
    uint64_t divisor;
} Decimal;

static bool quantity_is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* Whether exactly three digits follow a comma. */
static bool quantity_is_group(const char *text)
{
    return text[0] == ',' && quantity_is_digit(text[1]) && quantity_is_digit(text[2]) &&
           quantity_is_digit(text[3]) && !quantity_is_digit(text[4]);
}

/* Gives the text of the unit, or NULL. */
static const char *quantity_read(const char *text, Decimal *number)
{
    *number = (Decimal){0, 1};
    bool has_digit = false;
    for (bool in_fraction = false;; text++) {
        if (*text == '.' && !in_fraction) {
            in_fraction = true;
            continue;
        }
        /* Where a comma marks the fraction, 0,500 is a half. */
        if (number->digits && !in_fraction && quantity_is_group(text))
            continue;
        if (!quantity_is_digit(*text))
            return has_digit ? text + (text[0] == ' ' && text[1]) : NULL;
        has_digit = true;
        if (__builtin_mul_overflow(number->digits, 10, &number->digits) ||
            __builtin_add_overflow(number->digits, *text - '0', &number->digits) ||
            (in_fraction && __builtin_mul_overflow(number->divisor, 10, &number->divisor)))
            return NULL;
    }
}

static bool quantity_scale(Decimal number, uint64_t unit, uint64_t *value)
{
    uint64_t fraction;
    return !__builtin_mul_overflow(number.digits % number.divisor, unit, &fraction) &&
           !__builtin_mul_overflow(number.digits / number.divisor, unit, value) &&
           !__builtin_add_overflow(*value, fraction / number.divisor, value);
}

/* `unit` is in lower case. */
static bool quantity_is(const char *text, const char *unit)
{
    for (; *unit; text++, unit++) {
        if ((*text >= 'A' && *text <= 'Z' ? *text | 0x20 : *text) != *unit)
            return false;
    }
    return !*text;
}

bool jr_parse_size(const char *text, uint64_t *bytes)
{
    static const char prefixes[] = "kmgt";
    Decimal number;
    const char *rest = quantity_read(text, &number);
    if (!rest)
        return false;
    uint64_t unit = 1;
    for (unsigned i = 0; prefixes[i]; i++) {
        if ((*rest | 0x20) == prefixes[i])
            unit = UINT64_C(1) << 10 * (i + 1);
    }
    rest += unit > 1;
    bool ends = !*rest || quantity_is(rest, "b") || quantity_is(rest, unit > 1 ? "ib" : "bytes");
    return ends && (unit > 1 || number.divisor == 1) && quantity_scale(number, unit, bytes);
}

bool jr_parse_duration(const char *text, uint64_t *value, bool *has_unit)
{
    static const struct {
        char name[4];
        uint32_t nanoseconds;
    } units[] = {{"ns", 1},         {"us", 1000},    {"\u00B5s", 1000},
                 {"\u03BCs", 1000}, {"ms", 1000000}, {"s", 1000000000}};
    Decimal number;
    const char *rest = quantity_read(text, &number);
    if (!rest)
        return false;
    *has_unit = *rest && !quantity_is(rest, "instr") && !quantity_is(rest, "instructions");
    *value = number.digits;
    for (size_t i = 0; i < JR_COUNT(units); i++) {
        if (quantity_is(rest, units[i].name))
            return quantity_scale(number, units[i].nanoseconds, value);
    }
    return !*has_unit && number.divisor == 1;
}
