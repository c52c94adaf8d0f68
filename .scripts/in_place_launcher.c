/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The build directory's bin/valgrind: starts the real launcher on the tools that are not installed.
 * A shell script would do the same, but would change the guest's environment on the way. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int fail(const char *what)
{
    fprintf(stderr, "valgrind: %s: %s\n", what, strerror(errno));
    return 127;
}

int main(int argc, char **argv)
{
    char build[PATH_MAX];
    char path[PATH_MAX + 64];

    (void)argc;
    if (!realpath("/proc/self/exe", build))
        return fail("/proc/self/exe");
    for (int level = 0; level < 2; level++) {
        char *slash = strrchr(build, '/');
        if (slash)
            *slash = '\0';
    }

    snprintf(path, sizeof path, "%s/libexec/valgrind", build);
    if (setenv("VALGRIND_LIB", path, 1) != 0)
        return fail("VALGRIND_LIB");

    snprintf(path, sizeof path, "%s/valgrind/coregrind/valgrind", build);
    execv(path, argv);
    return fail(path);
}
