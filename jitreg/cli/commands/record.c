/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `jitreg record`: runs a program under the tool. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "jitreg/cli/commands/commands.h"
#include "jitreg/cli/console/heap.h"

/* The valgrind in PATH is often the system's, which lacks the tool. */
static char *find_valgrind(void)
{
    char *self = realpath("/proc/self/exe", NULL);
    if (!self)
        return jr_format("valgrind");
    char *beside = jr_format("%.*s/valgrind", (int)(strrchr(self, '/') - self), self);
    free(self);
    return beside;
}

static int run(int count, char **arguments)
{
    char **command = jr_alloc(&jr_heap, (size_t)count + 2, sizeof *command);
    size_t size = 0;
    command[size++] = find_valgrind();
    command[size++] = jr_format("--tool=jitreg");
    int next = 1;
    while (next < count && arguments[next][0] == '-') {
        char *option = arguments[next++];
        if (strcmp(option, "--help") == 0 || strcmp(option, "-h") == 0) {
            jr_print_help(&jr_record_command);
            exit(JR_STATUS_DONE);
        }
        if (strcmp(option, "-o") == 0 && next < count)
            option = jr_format("--jitreg-out-file=%s", arguments[next++]);
        command[size++] = option;
        if (strcmp(option, "--") == 0)
            break;
    }
    if (next == count)
        jr_misuse("`jitreg record` needs a program: jitreg record [TOOL OPTIONS] -- PROGRAM...");
    while (next < count)
        command[size++] = arguments[next++];
    execvp(command[0], command);
    jr_fail("cannot run %s, which is installed with jitreg: %s", command[0], strerror(errno));
}

const JrCommand jr_record_command = {
    .name = "record",
    .arguments = "[-o FILE] [TOOL OPTIONS] -- PROGRAM...",
    .summary = "Run a program under `valgrind --tool=jitreg`",
    .details = "The status is the program's. `valgrind --tool=jitreg --help` lists the options;\n"
               "-o FILE is short for --jitreg-out-file=FILE.\n\n"
               "Examples:\n"
               "  jitreg record -- node --perf-basic-prof app.js\n"
               "  jitreg record --clock=instr -o before.trace -- ./benchmark\n",
    .run_unparsed = run,
};
