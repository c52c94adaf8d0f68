/* SPDX-License-Identifier: GPL-2.0-or-later */
/* unbuffered.so: makes a runtime write its perf map or jitdump at once.
 *
 * Node keeps 2 MiB of its dump in a buffer, and Mono 4 KiB of its map. Their names would come after
 * the errors that need them, and code at a reused address would run under the old name. */
#undef _FILE_OFFSET_BITS
#include <dlfcn.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Looks only once, since dlsym forgets the error that the program may be about to ask for. */
static void *next_function(void *_Atomic *known, const char *name)
{
    if (!*known)
        *known = dlsym(RTLD_NEXT, name);
    return *known;
}

static int real_setvbuf(FILE *stream, char *buffer, int mode, size_t size)
{
    static void *_Atomic known;
    __typeof__(setvbuf) *real = next_function(&known, "setvbuf");
    return real(stream, buffer, mode, size);
}

static int is_dump(FILE *stream)
{
    char link[32];
    char path[4096] = "";
    int saved = errno;
    (void)snprintf(link, sizeof link, "/proc/self/fd/%d", fileno(stream));
    /* It may have been unlinked, which adds to the name. */
    int is = readlink(link, path, sizeof path - 1) > 0 &&
             fnmatch("jit-[0-9]*.dump*", basename(path), 0) == 0;
    errno = saved;
    return is;
}

int setvbuf(FILE *stream, char *buf, int modes, size_t n)
{
    return is_dump(stream) ? real_setvbuf(stream, NULL, _IONBF, 0)
                           : real_setvbuf(stream, buf, modes, n);
}

/* On the 64-bit systems that we run on, fopen and fopen64 are one function. */
FILE *fopen(const char *filename, const char *modes)
{
    static void *_Atomic known;
    __typeof__(fopen) *real = next_function(&known, "fopen");
    FILE *stream = real(filename, modes);
    if (stream && fnmatch("/tmp/perf-[0-9]*.map", filename, 0) == 0)
        (void)real_setvbuf(stream, NULL, _IOLBF, 0);
    return stream;
}

FILE *fopen64(const char *filename, const char *modes) __attribute__((alias("fopen")));
