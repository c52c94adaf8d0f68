/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Rewrites a function through one mapping of a file or of System V memory, and runs it through
 * another. For amd64. */
#define _GNU_SOURCE
#include <assert.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    char *writable = NULL;
    void *runnable = NULL;
    if (argc > 1 && strcmp(argv[1], "shmat") == 0) {
        int id = shmget(IPC_PRIVATE, 4096, 0700);
        writable = shmat(id, NULL, 0);
        runnable = shmat(id, NULL, SHM_RDONLY | SHM_EXEC);
        shmctl(id, IPC_RMID, NULL);
    } else {
        int fd = argc > 1 ? open(argv[1], O_RDWR | O_CREAT, 0600) : memfd_create("code", 0);
        assert(ftruncate(fd, 4096) == 0);
        writable = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
        runnable = mmap(NULL, 4096, PROT_READ | PROT_EXEC, MAP_SHARED, fd, 0);
    }
    for (char value = 1; value <= 3; value++) {
        /* mov $value,%eax; ret */
        memcpy(writable, (char[]){'\xb8', value, 0, 0, 0, '\xc3'}, 6);
        printf("%d", ((int (*)(void))runnable)());
    }
    return 0;
}
