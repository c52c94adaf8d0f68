/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An unlinked file in $TMPDIR. */
#include "jitreg/cli/files/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "jitreg/cli/console/heap.h"

int jr_spool_open(void)
{
    const char *directory = getenv("TMPDIR");
    if (!directory || !*directory)
        directory = P_tmpdir;
    char *path = jr_format("%s/jitreg.XXXXXX", directory);
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0)
        jr_fail("cannot make a temporary file in %s: %s; set TMPDIR", directory, strerror(errno));
    unlink(path);
    free(path);
    return descriptor;
}

void jr_spool_write(int spool, uint64_t offset, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written =
            pwrite(spool, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (written < 0)
            jr_fail("cannot write a temporary file: %s; set TMPDIR to a place with more room",
                    strerror(errno));
        done += (size_t)written;
    }
}

void jr_spool_read(int spool, uint64_t offset, void *to, size_t size)
{
    if (pread(spool, to, size, (off_t)offset) != (ssize_t)size)
        jr_fail("cannot read back a temporary file: %s", strerror(errno));
}
