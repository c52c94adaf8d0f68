/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Deletes the file that it is given, and then makes an error in inlined code. */
#include <stdlib.h>
#include <unistd.h>

static inline __attribute__((always_inline)) void overrun(volatile char *block)
{
    block[1] = 0; /* the error */
}

int main(int argc, char **argv)
{
    char *block = malloc(1); /* Memcheck unwinds here, and so opens the debug file. */
    int status = argc != 2 || unlink(argv[1]);
    overrun(block); /* the call */
    free(block);
    return status;
}
