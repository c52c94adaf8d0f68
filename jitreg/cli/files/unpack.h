/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads a stream, and decompresses it if it starts as gzip or zstd data does. */
#ifndef JITREG_CLI_FILES_UNPACK_H
#define JITREG_CLI_FILES_UNPACK_H

#include <stddef.h>

typedef struct JrUnpacker JrUnpacker;

/* The descriptor stays the caller's. */
JrUnpacker *jr_unpacker_new(int descriptor);
void jr_unpacker_free(JrUnpacker *unpacker);

/* Gives fewer bytes than `size` only at the end, or after a problem. */
size_t jr_unpack(JrUnpacker *unpacker, void *to, size_t size);

/* Why the data ended early, or NULL. */
const char *jr_unpacker_problem(const JrUnpacker *unpacker);

#endif
