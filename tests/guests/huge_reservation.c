/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reserves 64 GB at a high address, opens it all for reading and one page for writing, and keeps
 * there the only pointer to a block. Then it makes one bad read. */
#include <stdlib.h>
#include <sys/mman.h>
#include <valgrind/memcheck.h>

int main(void)
{
    size_t size = (size_t)64 << 30;
    char *start = mmap((void *)0x4800000000, size, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0);
    char *middle = start + size / 2;
    if (start == MAP_FAILED || mprotect(start, size, PROT_READ) ||
        mprotect(middle, 65536, PROT_READ | PROT_WRITE))
        return 2;
    *(void **)(middle + 4104) = malloc(77);
    (void)VALGRIND_MAKE_MEM_NOACCESS(start, size / 4);
    return ((volatile char *)start)[size / 4] + ((volatile char *)start)[size / 4 - 1];
}
