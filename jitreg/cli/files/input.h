/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Opening what the user names as a trace: a file, "-", or a pipe; plain, gzip or zstd. */
#ifndef JITREG_CLI_FILES_INPUT_H
#define JITREG_CLI_FILES_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *name; /* for messages */
    int descriptor;   /* of the plain bytes, seekable; the caller closes it */
    uint64_t size;
} JrInput;

/* A trace is read twice, so what is piped or compressed goes to an unlinked file in $TMPDIR.
 * Ends the program if the input cannot be read. */
JrInput jr_input_open(const char *path);

/* The first plain bytes of a regular file, and how many there are; 0 for anything else. */
size_t jr_input_peek(const char *path, void *to, size_t size);

/* The same for any input. A pipe is read whole, and kept for the next jr_input_open of its path. */
size_t jr_input_look_ahead(const char *path, void *to, size_t size);

/* Whether a regular file starts as a trace does, plain or compressed. */
bool jr_input_is_trace(const char *path);

/* The newest `jitreg.out.*` here at the first call, to be freed. Ends the program without one. */
char *jr_input_default(void);

#endif
