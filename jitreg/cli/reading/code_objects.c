/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The ELF files that recorded code came from. */
#include "jitreg/cli/reading/code_objects.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "jitreg/cli/console/heap.h"

enum {
    UNCHECKED,
    SAME,
    UNREADABLE, /* and not warned of */
    DIFFERS_IN_PART,
    UNUSABLE,
};

static const char *path_of(const JrObjectFiles *files, uint32_t object)
{
    return jr_functions_text(files->functions, (uint32_t)files->tables->objects[object].path);
}

/* The path comes from the recording, so it may name a device or a pipe. */
static int open_regular(const char *path, uint64_t *size)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return -1;
    *size = (uint64_t)status.st_size;
    errno = EINVAL;
    return S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
}

static bool read_object(void *descriptor, uint64_t offset, void *to, size_t size)
{
    return pread(*(int *)descriptor, to, size, (off_t)offset) == (ssize_t)size;
}

void jr_objects_check(JrObjectFiles *files, uint32_t object)
{
    JR_COVER(files->states, files->state_capacity, object);
    if (!object || files->states[object] != UNCHECKED)
        return;
    const JrCodeObject *then = &files->tables->objects[object];
    JrCodeObject now = {0};
    int descriptor = open_regular(path_of(files, object), &now.size);
    files->states[object] = UNREADABLE;
    if (descriptor < 0)
        return;
    bool is_same = now.size == then->size &&
                   jr_object_fingerprint(read_object, &descriptor, now.size, &now.fingerprint) &&
                   now.fingerprint == then->fingerprint;
    close(descriptor);
    files->states[object] = is_same ? SAME : UNUSABLE;
    if (!is_same)
        jr_warn("%s has changed since the run, and its sources may have too; instructions and "
                "lines are those of the run",
                path_of(files, object));
}

const uint8_t *jr_objects_read(JrObjectFiles *files, const JrDecodedBody *body)
{
    jr_objects_check(files, body->object);
    uint8_t *state = &files->states[body->object];
    const char *path = path_of(files, body->object);
    if (*state == UNUSABLE)
        return NULL;
    uint64_t size = body->end - body->start;
    uint64_t file_size = 0;
    int descriptor = open_regular(path, &file_size);
    if (descriptor < 0 || *state == UNREADABLE) {
        jr_warn("cannot open %s: %s; only its instructions that ran are known", path,
                strerror(descriptor < 0 ? errno : ENOENT));
        *state = UNUSABLE;
    }
    bool is_same = *state != UNUSABLE && size <= file_size && body->offset <= file_size &&
                   JR_RESERVE(&jr_heap, files->bytes, files->byte_capacity, size) &&
                   read_object(&descriptor, body->offset, files->bytes, size) &&
                   jr_trace_checksum(files->bytes, size) == body->checksum;
    if (descriptor >= 0)
        close(descriptor);
    if (!is_same && *state == SAME) {
        jr_warn("%s has changed since the run, or the program changed its code in memory; "
                "instructions and lines are those of the run",
                path);
        *state = DIFFERS_IN_PART;
    }
    return is_same ? files->bytes : NULL;
}

void jr_objects_free(JrObjectFiles *files)
{
    free(files->states);
    free(files->bytes);
}
