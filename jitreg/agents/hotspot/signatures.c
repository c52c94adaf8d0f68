/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/agents/hotspot/signatures.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The most that one byte of a signature can become: "Z" gives ", boolean". */
enum {
    GROWTH = 9
};

/* Modified UTF-8 writes a character beyond U+FFFF as two surrogates, of three bytes each. */
static char *join_surrogates(char *text)
{
    unsigned char *out = (unsigned char *)text;
    for (const unsigned char *in = out; *in;) {
        if (in[0] == 0xED && (in[1] & 0xF0) == 0xA0 && in[2] && in[3] == 0xED &&
            (in[4] & 0xF0) == 0xB0 && in[5]) {
            unsigned point = 0x10000 + ((in[1] & 0xFU) << 16 | (in[2] & 0x3FU) << 10 |
                                        (in[4] & 0xFU) << 6 | (in[5] & 0x3FU));
            in += 6;
            *out++ = 0xF0 | point >> 18;
            for (int shift = 12; shift >= 0; shift -= 6)
                *out++ = 0x80 | (point >> shift & 0x3F);
        } else {
            *out++ = *in++;
        }
    }
    *out = '\0';
    return text;
}

/* Swaps the slashes and dots, as Class.getName does. Only a hidden class has a dot. */
static char *put_class(char *out, const char *name, size_t length)
{
    for (size_t i = 0; i < length; i++)
        *out++ = name[i] == '/' ? '.' : name[i] == '.' ? '/' : name[i];
    return out;
}

static const char *primitive(char letter)
{
    static const char letters[] = "BCDFIJSZ";
    static const char *const names[] = {"byte", "char", "double", "float",
                                        "int",  "long", "short",  "boolean"};
    const char *found = letter ? strchr(letters, letter) : NULL;
    return found ? names[found - letters] : "?";
}

/* Moves `*cursor` past one type. As in source code, the classes of java.lang need no package. */
static char *put_parameter(char *out, const char **cursor)
{
    static const char implicit[] = "java/lang/";
    const size_t skipped = sizeof implicit - 1;
    size_t dimensions = strspn(*cursor, "[");
    const char *type = *cursor + dimensions;
    if (*type == 'L') {
        size_t length = strcspn(++type, ";");
        bool is_implicit =
            strncmp(type, implicit, skipped) == 0 && !memchr(type + skipped, '/', length - skipped);
        out = is_implicit ? put_class(out, type + skipped, length - skipped)
                          : put_class(out, type, length);
        type += length;
    } else {
        out = stpcpy(out, primitive(*type));
    }
    while (dimensions--)
        out = stpcpy(out, "[]");
    *cursor = type + (*type != '\0');
    return out;
}

char *hs_method_name(const char *class_signature, const char *name, const char *signature)
{
    char *text = malloc(strlen(class_signature) + strlen(name) + GROWTH * strlen(signature) + 4);
    if (!text)
        return NULL;
    const char *class_name = class_signature + (*class_signature == 'L');
    char *out = put_class(text, class_name, strcspn(class_name, ";"));
    out = stpcpy(stpcpy(stpcpy(out, "."), name), "(");
    const char *first = signature + (*signature == '(');
    for (const char *cursor = first; *cursor && *cursor != ')';)
        out = put_parameter(cursor == first ? out : stpcpy(out, ", "), &cursor);
    stpcpy(out, ")");
    return join_surrogates(text);
}

char *hs_source_path(const char *class_signature, const char *file)
{
    const char *package = class_signature + (*class_signature == 'L');
    const char *slash = strrchr(package, '/');
    int length = slash && !strchr(file, '/') ? (int)(slash + 1 - package) : 0;
    char *path = NULL;
    return asprintf(&path, "%.*s%s", length, package, file) < 0 ? NULL : join_surrogates(path);
}
