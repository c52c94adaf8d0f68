/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Hands OBJECT to the GDB interface, then does work that has nothing to do with it. Prints the wall
 * and CPU seconds of that work.
 *
 * Usage: beside_tables OBJECT mmap|malloc COUNT */
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

struct Object {
    struct Object *next, *previous;
    const void *bytes;
    uint64_t size;
};

static struct Object object;

struct {
    uint32_t version, action;
    struct Object *relevant, *first;
} __jit_debug_descriptor = {1, 1, &object, &object};

void __jit_debug_register_code(void);
__attribute__((noinline)) void __jit_debug_register_code(void)
{
    __asm__ volatile("" ::: "memory");
}

static void work(int maps)
{
    void *volatile block =
        maps ? mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) : malloc(1);
    if (maps)
        munmap(block, 1);
    else
        free(block);
}

int main(int argc, char **argv)
{
    int file = argc == 4 ? open(argv[1], O_RDONLY) : -1;
    if (file < 0)
        return 2;
    object.size = (uint64_t)lseek(file, 0, SEEK_END);
    object.bytes = mmap(NULL, object.size, PROT_READ, MAP_PRIVATE, file, 0);
    __jit_debug_register_code();

    int maps = strcmp(argv[2], "mmap") == 0;
    struct timespec start;
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    clock_t cpu = clock();
    for (long i = strtol(argv[3], NULL, 10); i > 0; i--)
        work(maps);
    clock_gettime(CLOCK_MONOTONIC, &end);
    printf("%f %f\n",
           (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) / 1e9,
           (double)(clock() - cpu) / CLOCKS_PER_SEC);
    return 0;
}
