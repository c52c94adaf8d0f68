/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sizes and durations as users type them. */
#include "jitreg/base/quantity.h"

#include "jitreg/base/bytes.h"

/* The value is digits / divisor. */
typedef struct {
    uint64_t digits;
    uint64_t divisor;
} Decimal;

/* Gives the text after the number, or NULL. */
static const char *quantity_read(const char *text, Decimal *number)
{
    *number = (Decimal){0, 1};
    bool has_digit = false;
    for (bool in_fraction = false;; text++) {
        if (*text == '.' && !in_fraction) {
            in_fraction = true;
            continue;
        }
        if (*text < '0' || *text > '9')
            return has_digit ? text : NULL;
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

static bool quantity_is(const char *text, const char *unit)
{
    size_t size = jr_length(unit);
    return jr_length(text) == size && jr_equal(text, unit, size);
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
    bool ends = !*rest || quantity_is(rest, "B") || (unit > 1 && quantity_is(rest, "iB"));
    return ends && (unit > 1 || number.divisor == 1) && quantity_scale(number, unit, bytes);
}

bool jr_parse_duration(const char *text, uint64_t *value, bool *has_unit)
{
    static const struct {
        char name[4];
        uint32_t nanoseconds;
    } units[] = {{"ns", 1}, {"us", 1000}, {"µs", 1000}, {"ms", 1000000}, {"s", 1000000000}};
    Decimal number;
    const char *rest = quantity_read(text, &number);
    if (!rest)
        return false;
    *has_unit = *rest;
    *value = number.digits;
    for (size_t i = 0; i < JR_COUNT(units); i++) {
        if (quantity_is(rest, units[i].name))
            return quantity_scale(number, units[i].nanoseconds, value);
    }
    return !*rest && number.divisor == 1;
}
