/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The lines of source files, which may have moved or be missing. */
#ifndef JITREG_CLI_CODE_SOURCES_H
#define JITREG_CLI_CODE_SOURCES_H

#include "jitreg/cli/options/options.h"

typedef struct JrSources JrSources;

/* Each of `maps` is OLD=NEW, and replaces that start of a path, or is a directory to look in. They
 * must outlive the result. */
JrSources *jr_sources_new(JrWords maps);
void jr_sources_free(JrSources *sources);

/* Whether the file was found. Only regular files of up to 64 MiB are read, each once. */
bool jr_sources_have(JrSources *sources, const char *path);

/* A line, counted from 1, escaped and without its indentation; NULL if there is none. Of a long one
 * only the start is given. Valid until the next call. */
const char *jr_sources_line(JrSources *sources, const char *path, uint64_t line);

#endif
