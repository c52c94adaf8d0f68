/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where our own files are. */
#include "jitreg/cli/setup/places.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "jitreg/cli/console/heap.h"

extern const char jr_configured_libexec[]; /* the Makefile writes it */

char *jr_place_of_reader(void)
{
    char *self = realpath("/proc/self/exe", NULL);
    if (!self)
        jr_fail("cannot find Valgrind without /proc/self/exe: %s", strerror(errno));
    return self;
}

/* `levels` is 1 for the directory of the reader, and 2 for the one above it. */
static char *near_reader(int levels, const char *rest)
{
    char *directory = jr_place_of_reader();
    for (char *slash; levels-- && (slash = strrchr(directory, '/'));)
        *slash = '\0';
    char *path = jr_format("%s/%s", directory, rest);
    free(directory);
    return path;
}

/* conda installs in such places. Memcheck would run there, but see no heap block. */
static void refuse_what_cannot_be_preloaded(const char *valgrind)
{
    const char *moved = getenv("VALGRIND_LIB");
    if (strpbrk(valgrind, " :") && strpbrk(moved ? moved : jr_configured_libexec, " :"))
        jr_fail("cannot run %s, because LD_PRELOAD cannot name a path with a space or a colon; "
                "install jitreg elsewhere",
                valgrind);
}

char *jr_place_of_valgrind(void)
{
    char *valgrind = near_reader(1, "valgrind");
    refuse_what_cannot_be_preloaded(valgrind);
    return valgrind;
}

char *jr_place_in_libexec(const char *file)
{
    char *libexec = near_reader(2, "libexec");
    char *agents = jr_format("%s/jitreg", libexec);
    char *path = jr_format("%s/%s", access(agents, F_OK) ? jr_configured_libexec : libexec, file);
    free(agents);
    free(libexec);
    return path;
}
