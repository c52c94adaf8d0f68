/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Shortens a name to its telling part. Two names may come out alike: labels.h keeps them apart. */
#ifndef JITREG_CLI_CONSOLE_SHORTEN_H
#define JITREG_CLI_CONSOLE_SHORTEN_H

#include <stddef.h>

/* How many columns of a terminal a UTF-8 text takes. */
size_t jr_text_width(const char *text);

/* A name that fits into `width` columns is only copied. Any other loses, until it fits: template
 * arguments, parameters, its return type, namespaces, directories, a JavaScript function's place,
 * and at last its middle. To be freed. The time is linear in the name's size. */
char *jr_shorten(const char *name, size_t width);

/* Takes those steps up to the directories, however short the name is. To be freed. */
char *jr_telling_part(const char *name);

#endif
