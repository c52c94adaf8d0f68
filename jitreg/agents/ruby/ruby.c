/* SPDX-License-Identifier: GPL-2.0-or-later */
/* ruby.so: keeps a line out of the program's output.
 *
 * With --yjit-perf, Ruby prints the path of its map on stdout, before the script starts. */
#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

static __typeof__(write) *_Atomic real_write;

/* Early, because write may be called from a signal handler, and dlsym may not. */
__attribute__((constructor)) static void find_write(void)
{
    real_write = dlsym(RTLD_NEXT, "write");
}

ssize_t write(int fd, const void *buf, size_t n)
{
    static const char start[] = "YJIT perf map: /tmp/perf-";
    static _Atomic bool has_printed;
    if (fd == STDOUT_FILENO && !has_printed) {
        has_printed = true;
        if (n >= sizeof start && memcmp(buf, start, sizeof start - 1) == 0)
            return (ssize_t)n;
    }
    if (!real_write)
        find_write();
    return real_write(fd, buf, n);
}
