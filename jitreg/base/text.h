/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turning a guest's bytes into text that is safe to print. */
#ifndef JITREG_BASE_TEXT_H
#define JITREG_BASE_TEXT_H

#include <stddef.h>
#include <stdint.h>

enum {
    JR_NAME_MAX = 4096,                   /* bytes of a name that are kept */
    JR_ESCAPED_MAX = 4 * JR_NAME_MAX + 1, /* room for any such name once escaped, with its NUL */
};

/* The size of the well-formed UTF-8 character at `text`, or 0. `size` is at least 1. */
size_t jr_utf8_decode(const char *text, size_t size, uint32_t *code_point);

/* How many bytes to keep so as to stay within `limit` without splitting a character. To see a
 * character that straddles the limit, it looks at up to three bytes past it. */
size_t jr_text_cut(const char *text, size_t size, size_t limit);

/* Copies the text, with `\xHH` for each byte of invalid UTF-8, of a control character (C0, DEL, C1)
 * and of U+FFFE and U+FFFF, which XML forbids. A backslash stays as it is, so escaping twice
 * changes nothing. `to` needs 4 * size + 1 bytes. Ends it with a NUL and gives its length. */
size_t jr_text_escape(char *to, const char *text, size_t size);

#endif
