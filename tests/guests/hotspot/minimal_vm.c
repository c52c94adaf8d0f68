/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Loads the agent twice into a virtual machine that has no JVMTI, and prints what it returns. */
#include <dlfcn.h>
#include <stdio.h>

static int get_environment(void *vm, void **environment, int version)
{
    (void)vm, (void)environment, (void)version;
    puts("asked");
    return -3; /* JNI_EVERSION */
}

int main(int argc, char **argv)
{
    void *functions[8] = {[6] = (void *)get_environment}; /* a JNIInvokeInterface */
    void *vm = functions;
    int (*on_load)(void *, char *, void *) =
        dlsym(dlopen(argv[argc - 1], RTLD_NOW), "Agent_OnLoad");
    for (int i = 0; i < 2; i++)
        printf("%d\n", on_load(&vm, NULL, NULL));
    return 0;
}
