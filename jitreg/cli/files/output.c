/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where stdout goes. */
#include "jitreg/cli/files/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "jitreg/base/bytes.h"
#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/files/input.h"

static struct {
    const char *name;
    char *target;
    char *draft;
} output = {.name = "the output"};

static _Noreturn void fail_to_write(void)
{
    jr_fail("cannot write %s: %s", output.name, strerror(errno));
}

static void discard_draft(void)
{
    if (output.draft)
        unlink(output.draft);
}

static void interrupted(int number)
{
    discard_draft();
    signal(number, SIG_DFL);
    raise(number);
}

static int open_draft(const char *path, const struct stat *old)
{
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    output.target = old ? realpath(path, NULL) : jr_format("%s", path);
    if (!output.target)
        fail_to_write();
    output.draft = jr_format("%s.XXXXXX", output.target);
    int descriptor = mkstemp(output.draft);
    if (descriptor < 0)
        fail_to_write();
    atexit(discard_draft);
    for (size_t i = 0; i < JR_COUNT(fatal); i++)
        if (signal(fatal[i], interrupted) == SIG_IGN)
            signal(fatal[i], SIG_IGN);
    mode_t mask = umask(0);
    umask(mask);
    fchmod(descriptor, old ? old->st_mode & ACCESSPERMS : DEFFILEMODE & ~mask);
    return descriptor;
}

void jr_output_open(const char *path)
{
    static char buffer[64 * 1024];
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN);
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    __fsetlocking(stdout, FSETLOCKING_BYCALLER);
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return;
    output.name = path;
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && S_ISREG(old.st_mode) && jr_input_is_trace(path))
        jr_misuse("%s is a trace, and --output would overwrite it", path);
    int descriptor = exists && !S_ISREG(old.st_mode) ? open(path, O_WRONLY)
                                                     : open_draft(path, exists ? &old : NULL);
    if (descriptor < 0 || dup2(descriptor, STDOUT_FILENO) < 0)
        fail_to_write();
    if (descriptor != STDOUT_FILENO)
        close(descriptor);
}

void jr_output_check(void)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        fail_to_write();
}

void jr_output_close(void)
{
    jr_output_check();
    if (output.draft && rename(output.draft, output.target) != 0)
        fail_to_write();
    char *draft = output.draft;
    output.draft = NULL;
    free(draft);
}
