/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Rules that put functions into categories. */
#include "jitreg/cli/reading/rules.h"

#include <ctype.h>
#include <iconv.h>
#include <string.h>
#include <strings.h>

#include "jitreg/base/bytes.h"
#include "jitreg/base/glob.h"
#include "jitreg/base/text.h"

#define NO_MEMORY "out of memory"

enum {
    NO_BREAK_SPACE = 0xA0,
    BYTE_ORDER_MARK = 0xFEFF, /* also within files that were joined */
};

/* Copies a line without its comment, with plain spaces, and none of them at its end. */
static const char *clean(char to[JR_RULE_LINE_MAX + 1], const char *text, size_t size)
{
    size_t used = 0;
    for (size_t at = 0, step = 0; at < size; at += step) {
        uint32_t c = 0;
        step = jr_utf8_decode(text + at, size - at, &c);
        bool is_blank = c == ' ' || c == '\t' || c == NO_BREAK_SPACE || c == BYTE_ORDER_MARK;
        if (c == '#' && (!used || to[used - 1] == ' '))
            break;
        if (!step || (c < ' ' && !is_blank))
            return "this is not text in UTF-8";
        if (used + step > JR_RULE_LINE_MAX)
            return "the line is longer than 1,024 bytes";
        memcpy(to + used, is_blank ? " " : text + at, is_blank ? 1 : step);
        used += is_blank ? 1 : step;
    }
    while (used && to[used - 1] == ' ')
        used--;
    to[used] = '\0';
    return NULL;
}

static char *take_word(char **rest)
{
    char *word = *rest + strspn(*rest, " ");
    char *end = word + strcspn(word, " ");
    *rest = end + strspn(end, " ");
    *end = '\0';
    return word;
}

static const char *add_category(JrRules *rules, char *name, uint32_t *category)
{
    for (char *at = name; *at; at++) {
        *at = (char)tolower((unsigned char)*at);
        if (!isalnum((unsigned char)*at) && *at != '-' && *at != '_')
            return "a category's name has only letters, digits, - and _";
    }
    const char *spelled = strcmp(name, "optimized") == 0 ? "optimised" : name;
    size_t size = strlen(spelled);
    if (size > JR_CATEGORY_NAME_MAX)
        return "a category's name has at most 24 characters";
    if (rules->categories.count >= JR_CATEGORIES_MAX &&
        !jr_strings_find(&rules->categories, spelled, size))
        return "there are more than 64 categories";
    *category = jr_strings_add(&rules->categories, rules->allocator, spelled, size);
    return *category ? NULL : NO_MEMORY;
}

static const char *keep_glob(JrRules *rules, const char *glob)
{
    uint32_t id = jr_strings_add(&rules->globs, rules->allocator, glob, strlen(glob));
    return id ? jr_strings_text(&rules->globs, id) : NULL;
}

static const char *add_rule(JrRules *rules, char *line)
{
    static const char *const reaches[] = {"self", "calls", "else"};
    char *category = take_word(&line);
    const char *reach = take_word(&line);
    const char *object = take_word(&line);
    if (!*category)
        return NULL;
    if (!*line)
        return "a rule is CATEGORY REACH OBJECT FUNCTION, such as: gc calls libvm.so collect_*";
    size_t place = 0;
    while (place < JR_COUNT(reaches) && strcasecmp(reach, reaches[place]) != 0)
        place++;
    if (place == JR_COUNT(reaches))
        return "the second word must be self, calls or else";
    if (rules->count >= JR_RULES_MAX)
        return "there are more than 4,096 rules";
    JrRule rule = {0, (JrReach)place, keep_glob(rules, object), keep_glob(rules, line)};
    const char *cause = add_category(rules, category, &rule.category);
    if (cause)
        return cause;
    if (!rule.object || !rule.function ||
        !JR_RESERVE(rules->allocator, rules->items, rules->capacity, rules->count + 1))
        return NO_MEMORY;
    rules->items[rules->count++] = rule;
    return NULL;
}

static JrRulesError parse_lines(JrRules *rules, const char *text, size_t size)
{
    for (size_t start = 0, number = 1; start < size; number++) {
        size_t end = start;
        while (end < size && text[end] != '\n' && text[end] != '\r')
            end++;
        char line[JR_RULE_LINE_MAX + 1];
        const char *cause = clean(line, text + start, end - start);
        cause = cause ? cause : add_rule(rules, line);
        if (cause)
            return (JrRulesError){cause, number};
        start = end + 1 + (end + 1 < size && text[end] == '\r' && text[end + 1] == '\n');
    }
    return (JrRulesError){0};
}

static JrRulesError parse_utf16(JrRules *rules, const char *text, size_t size)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return (JrRulesError){"UTF-16 cannot be read here; save it as UTF-8", 0};
    size_t room = 2 * size;
    char *converted = jr_alloc(rules->allocator, room, 1);
    char *end = converted;
    union {
        const char *text;
        char *for_iconv; /* which only reads it */
    } from = {text};
    JrRulesError error = {converted ? "this is not text in UTF-16" : NO_MEMORY, 0};
    if (converted && iconv(converter, &from.for_iconv, &size, &end, &room) != (size_t)-1)
        error = parse_lines(rules, converted, (size_t)(end - converted));
    iconv_close(converter);
    jr_free(rules->allocator, converted);
    return error;
}

JrRulesError jr_rules_parse(JrRules *rules, const char *text, size_t size)
{
    if (size > JR_RULES_FILE_MAX)
        return (JrRulesError){"a file of rules has at most 1 MiB", 0};
    bool is_utf16 = size >= 2 && (!memcmp(text, "\xFF\xFE", 2) || !memcmp(text, "\xFE\xFF", 2));
    return (is_utf16 ? parse_utf16 : parse_lines)(rules, text, size);
}

/* The name of a C++ template's instance begins with its return type. */
static const char *skip_return_type(const char *function)
{
    const char *start = function;
    size_t depth = 0;
    for (const char *at = function; *at; at++) {
        if (!depth && *at == '(' && at > function && at[-1] != ':')
            return at[-1] == '>' ? start : function;
        depth += *at == '<' || *at == '(';
        depth -= depth && (*at == '>' || *at == ')');
        start = !depth && *at == ' ' ? at + 1 : start;
    }
    return function;
}

const JrRule *jr_rules_find(const JrRules *rules, const char *object, const char *function)
{
    const char *slash = strrchr(object, '/');
    const char *file = slash ? slash + 1 : object;
    const char *bare = skip_return_type(function);
    for (size_t i = 0; i < rules->count; i++) {
        const JrRule *rule = &rules->items[i];
        if (jr_glob_match(rule->object, strchr(rule->object, '/') ? object : file) &&
            (jr_glob_match_function(rule->function, function) ||
             (bare != function && jr_glob_match_function(rule->function, bare))))
            return rule;
    }
    return NULL;
}

void jr_rules_free(JrRules *rules)
{
    jr_strings_free(&rules->categories, rules->allocator);
    jr_strings_free(&rules->globs, rules->allocator);
    jr_free(rules->allocator, rules->items);
    *rules = (JrRules){.allocator = rules->allocator};
}
