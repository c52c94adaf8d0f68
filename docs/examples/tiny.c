/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The smallest JIT that names its code. It makes one function, and calls it with a bad pointer. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <valgrind/jitreg.h>

/* int second(int *pair) { return pair[1]; } */
#ifdef __aarch64__
static const unsigned char second[] = {0x00, 0x04, 0x40, 0xb9, 0xc0, 0x03, 0x5f, 0xd6};
#else
static const unsigned char second[] = {0x8b, 0x47, 0x04, 0xc3};
#endif

int main(void)
{
    size_t size = sizeof second;
    char *code =
        mmap(NULL, size, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (code == MAP_FAILED)
        return EXIT_FAILURE;
    memcpy(code, second, size);
    __builtin___clear_cache(code, code + size);

    VALGRIND_JIT_REGISTER_MAP("second", code, code + size);
    VALGRIND_JIT_REGISTER_LINE(code, code + size, "pairs.src", 7);

    int *single = calloc(1, sizeof *single);
    ((int (*)(int *))code)(single);
    free(single);
    return EXIT_SUCCESS;
}
