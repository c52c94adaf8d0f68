/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Opening what the user names as a trace. */
#include "jitreg/cli/files/input.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/console/terminal.h"
#include "jitreg/cli/files/spool.h"
#include "jitreg/cli/files/unpack.h"
#include "jitreg/trace/format.h"

enum {
    MAGIC_SIZE = sizeof JR_TRACE_MAGIC - 1,
    BLOCK_SIZE = 128 * 1024
};

static bool has_magic(const void *bytes, size_t size)
{
    return size >= MAGIC_SIZE && memcmp(bytes, JR_TRACE_MAGIC, MAGIC_SIZE) == 0;
}

static JrInput spool(JrInput from)
{
    static char block[BLOCK_SIZE];
    JrInput to = {.name = from.name, .descriptor = jr_spool_open()};
    JrUnpacker *unpacker = jr_unpacker_new(from.descriptor);
    for (size_t size = 0; (size = jr_unpack(unpacker, block, sizeof block)) > 0;) {
        jr_spool_write(to.descriptor, to.size, block, size);
        bool hopeless = to.size == 0 && !has_magic(block, size);
        to.size += size;
        if (hopeless)
            break;
        jr_progress("unpacking", (uint64_t)lseek(from.descriptor, 0, SEEK_CUR), from.size);
    }
    const char *problem = jr_unpacker_problem(unpacker);
    if (problem && to.size == 0)
        jr_fail("cannot read %s: %s", from.name, problem);
    if (problem)
        jr_warn("%s: %s; reading what came before", from.name, problem);
    jr_unpacker_free(unpacker);
    close(from.descriptor);
    return to;
}

/* What jr_input_look_ahead had to open. */
static char *held_path;
static JrInput held;

JrInput jr_input_open(const char *path)
{
    if (held_path && strcmp(path, held_path) == 0) {
        held.name = strcmp(path, "-") == 0 ? held.name : path;
        free(held_path);
        held_path = NULL;
        return held;
    }
    bool is_stdin = strcmp(path, "-") == 0;
    if (is_stdin && isatty(STDIN_FILENO))
        jr_misuse("standard input is a terminal; pipe a trace into it, or name a file");
    JrInput input = {.name = is_stdin ? "standard input" : path};
    input.descriptor =
        is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (input.descriptor < 0 || fstat(input.descriptor, &status) != 0)
        jr_fail("cannot open %s: %s", input.name, strerror(errno));
    if (S_ISDIR(status.st_mode))
        jr_fail("%s is a directory; a trace is one file, such as jitreg.out.1234", input.name);
    input.size = (uint64_t)status.st_size;
    char magic[MAGIC_SIZE];
    if (S_ISREG(status.st_mode) && pread(input.descriptor, magic, MAGIC_SIZE, 0) == MAGIC_SIZE &&
        has_magic(magic, MAGIC_SIZE))
        return input;
    return spool(input);
}

size_t jr_input_peek(const char *path, void *to, size_t size)
{
    struct stat status;
    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return 0;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return 0;
    JrUnpacker *unpacker = jr_unpacker_new(descriptor);
    size = jr_unpack(unpacker, to, size);
    jr_unpacker_free(unpacker);
    close(descriptor);
    return size;
}

size_t jr_input_look_ahead(const char *path, void *to, size_t size)
{
    struct stat status;
    if (strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode))
        return jr_input_peek(path, to, size);
    held = jr_input_open(path);
    free(held_path);
    held_path = jr_format("%s", path);
    ssize_t got = pread(held.descriptor, to, size, 0);
    return got < 0 ? 0 : (size_t)got;
}

bool jr_input_is_trace(const char *path)
{
    char magic[MAGIC_SIZE];
    return has_magic(magic, jr_input_peek(path, magic, sizeof magic));
}

static bool is_before(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

static char *find_newest(void)
{
    glob_t found = {0};
    glob("jitreg.out.*", 0, NULL, &found);
    const char *newest = NULL;
    struct timespec newest_time = {0};
    size_t count = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        struct stat status;
        if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
            continue;
        /* An export such as jitreg.out.1234.svg is passed over, but a failed recording is not. */
        bool named_by_tool =
            strspn(strrchr(path, '.'), ".0123456789") == strlen(strrchr(path, '.'));
        if (!named_by_tool && status.st_size && !jr_input_is_trace(path))
            continue;
        count++;
        if (!newest || !is_before(status.st_mtim, newest_time)) {
            newest = path;
            newest_time = status.st_mtim;
        }
    }
    if (!newest)
        jr_fail("no trace named, and no jitreg.out.* here; "
                "make one with `valgrind --tool=jitreg PROGRAM`");
    if (count > 1)
        jr_inform("reading %s, the newest of %zu traces here", newest, count);
    char *path = jr_format("%s", newest);
    globfree(&found);
    return path;
}

char *jr_input_default(void)
{
    static char *path;
    path = path ? path : find_newest();
    return jr_format("%s", path);
}
