/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Registers COUNT distinct names of 15 bytes, then unregisters them. Prints the requests that were
 * accepted, the wall and CPU seconds that they took, and the bytes that the process grew by.
 *
 * Usage: registrations ascending|descending|random|nested|replace COUNT
 *
 * "nested" puts each range inside the one before, and unregisters from the outside in. "replace"
 * goes round 100 ranges and never unregisters. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#include <valgrind/jitreg.h>

enum {
    STRIDE = 64,
    REPLACED_RANGES = 100
};

static long fullest;

static double seconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Not the peak, which Valgrind sets early on while it reads debug information. */
static long resident_bytes(void)
{
    long pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || fscanf(file, "%*d %ld", &pages) != 1)
        exit(1);
    fclose(file);
    return pages * getpagesize();
}

static void arrange(uint32_t *slots, uint32_t count, const char *order)
{
    int descending = strcmp(order, "descending") == 0;
    for (uint32_t i = 0; i < count; i++)
        slots[i] = descending ? count - 1 - i : i;
    for (uint32_t i = strcmp(order, "random") == 0 ? count : 0; i > 1; i--) {
        uint32_t other = (uint32_t)random() % i;
        uint32_t kept = slots[other];
        slots[other] = slots[i - 1];
        slots[i - 1] = kept;
    }
}

static unsigned add(uint32_t number, const char *start, const char *end)
{
    static char name[] = "method_00000000";
    for (int i = 0; i < 8; i++)
        name[7 + i] = "0123456789abcdef"[number >> 4 * i & 15];
    return VALGRIND_JIT_REGISTER_MAP(name, start, end);
}

static unsigned long replace(const char *code, uint32_t count)
{
    unsigned long accepted = 0;
    for (uint32_t i = 0; i < count; i++) {
        const char *start = code + (size_t)(i % REPLACED_RANGES) * STRIDE;
        accepted += add(i, start, start + STRIDE);
    }
    fullest = resident_bytes();
    return accepted;
}

/* `slots` has the order of registering, and then that of unregistering. */
static unsigned long fill_and_empty(const char *code, const uint32_t *slots, uint32_t count,
                                    int nested)
{
    unsigned long accepted = 0;
    for (uint32_t i = 0; i < count; i++) {
        size_t last = nested ? 2 * (size_t)count - 1 - slots[i] : slots[i];
        accepted += add(i, code + (size_t)slots[i] * STRIDE, code + (last + 1) * STRIDE);
    }
    fullest = resident_bytes();
    for (uint32_t i = 0; i < count; i++)
        accepted += VALGRIND_JIT_UNREGISTER_MAP(NULL, code + (size_t)slots[count + i] * STRIDE);
    return accepted;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    const char *order = argv[1];
    uint32_t count = (uint32_t)atol(argv[2]);
    const char *code = mmap(NULL, 2 * (size_t)count * STRIDE, PROT_READ | PROT_EXEC,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    uint32_t *slots = code == MAP_FAILED ? NULL : calloc(2 * (size_t)count, sizeof *slots);
    if (!slots)
        return 1;
    int replacing = strcmp(order, "replace") == 0;
    if (!replacing) {
        arrange(slots, count, order);
        arrange(slots + count, count, order);
    }

    long before = resident_bytes();
    double wall = seconds(CLOCK_MONOTONIC);
    double cpu = seconds(CLOCK_PROCESS_CPUTIME_ID);
    unsigned long accepted = replacing
                                 ? replace(code, count)
                                 : fill_and_empty(code, slots, count, strcmp(order, "nested") == 0);
    printf("%lu %f %f %ld\n", accepted, seconds(CLOCK_MONOTONIC) - wall,
           seconds(CLOCK_PROCESS_CPUTIME_ID) - cpu, fullest - before);
    free(slots);
    return 0;
}
