/* SPDX-License-Identifier: GPL-2.0-or-later */
/* For each argument, runs it as a command, and then loads, runs and unloads ./made.so. */
#include <assert.h>
#include <dlfcn.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        assert(system(argv[i]) == 0);
        void *library = dlopen("./made.so", RTLD_NOW);
        ((void (*)(void))dlsym(library, "leak"))();
        dlclose(library);
    }
    return 0;
}
