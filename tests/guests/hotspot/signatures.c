/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Prints the agent's name and path for each CLASS METHOD SIGNATURE FILE among the arguments. */
#include "jitreg/agents/hotspot/signatures.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    for (int i = 1; i + 3 < argc; i += 4) {
        char *name = hs_method_name(argv[i], argv[i + 1], argv[i + 2]);
        char *path = hs_source_path(argv[i], argv[i + 3]);
        printf("%s %s\n", name, path);
        free(name);
        free(path);
    }
    return 0;
}
