/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `jitreg run` and `jitreg record`: run a program under Valgrind, with its runtime set up. */
#include <stdlib.h>
#include <string.h>

#include "jitreg/cli/commands/commands.h"
#include "jitreg/cli/setup/launch.h"

#define SETUP_HELP                                                                                 \
    "A known runtime, such as Node or Java, is made to publish the names of its code,\n"           \
    "also in child processes. Your own flags and environment win, and -q leaves out\n"             \
    "the line that says what was added. The status is the program's.\n\n"                          \
    "      --no-setup    add nothing, and do not follow child processes\n"                         \
    "      --dry-run     only print the environment and the command\n"

/* The FILE of -o FILE, -oFILE, --output FILE or --output=FILE; NULL for another option. */
static const char *take_output(const char *option, char **arguments, int *next)
{
    const char *file = NULL;
    if (strcmp(option, "-o") == 0 || strcmp(option, "--output") == 0)
        file = arguments[*next] && strcmp(arguments[*next], "--") != 0 ? arguments[(*next)++] : "";
    else if (strncmp(option, "--output=", strlen("--output=")) == 0)
        file = strchr(option, '=') + 1;
    else if (strncmp(option, "-o", strlen("-o")) == 0)
        file = option + strlen("-o");
    if (file && !*file)
        jr_misuse("--output needs a value");
    return file;
}

static int run_command(const JrCommand *command, int count, char **arguments)
{
    bool records = command == &jr_record_command;
    JrLaunch launch = {0};
    if (records)
        jr_list_add(&launch.options, "--tool=jitreg");
    int next = 1;
    while (next < count && arguments[next][0] == '-') {
        const char *option = arguments[next++];
        if (strcmp(option, "--") == 0)
            break;
        if (strcmp(option, "--help") == 0 || strcmp(option, "-h") == 0) {
            jr_print_help(command);
            exit(JR_STATUS_DONE);
        }
        const char *output = records ? take_output(option, arguments, &next) : NULL;
        if (strcmp(option, "--no-setup") == 0)
            launch.no_setup = true;
        else if (strcmp(option, "--dry-run") == 0)
            launch.is_dry_run = true;
        else if (records && strcmp(option, "--repeatable") == 0)
            launch.is_repeatable = true;
        else if (output)
            jr_list_add(&launch.options, "--jitreg-out-file=%s", output);
        else
            jr_list_add(&launch.options, "%s", option);
    }
    if (next == count)
        jr_misuse("`jitreg %s` needs a program: jitreg %s %s", command->name, command->name,
                  command->arguments);
    if (launch.is_repeatable && launch.no_setup)
        jr_misuse("--repeatable is a part of the set-up, which --no-setup turns off");
    if (launch.is_repeatable && jr_list_match(&launch.options, "--clock=time"))
        jr_misuse("--repeatable counts instructions, so it cannot go with --clock=time");
    if (launch.is_repeatable)
        jr_list_add(&launch.options, "--clock=instr");
    jr_list_add_all(&launch.command, arguments + next, (size_t)(count - next));
    jr_launch(&launch);
    return JR_STATUS_DONE;
}

static int run(int count, char **arguments)
{
    return run_command(&jr_run_command, count, arguments);
}

static int record(int count, char **arguments)
{
    return run_command(&jr_record_command, count, arguments);
}

const JrCommand jr_run_command = {
    .name = "run",
    .arguments = "[VALGRIND OPTIONS] -- PROGRAM...",
    .summary = "Run a program under Memcheck, or another of Valgrind's tools",
    .details = SETUP_HELP "\n"
                          "Other options go to Valgrind; `valgrind --help` lists them.\n\n"
                          "Examples:\n"
                          "  jitreg run -- java Main\n"
                          "  jitreg run --tool=callgrind -- npm test\n",
    .run_unparsed = run,
};

const JrCommand jr_record_command = {
    .name = "record",
    .arguments = "[-o FILE] [TOOL OPTIONS] -- PROGRAM...",
    .summary = "Run a program under `valgrind --tool=jitreg`",
    .details = SETUP_HELP
    "      --repeatable  --clock=instr, and the runtime's settings for steady counts\n"
    "  -o, --output=FILE the same as --jitreg-out-file=FILE\n\n"
    "Other options go to the tool; `valgrind --tool=jitreg --help` lists them.\n"
    "--start-at=GLOB and --stop-at=GLOB record only between calls of those functions.\n\n"
    "Examples:\n"
    "  jitreg record -- node app.js\n"
    "  jitreg record --repeatable -o before.trace -- ./benchmark\n",
    .run_unparsed = record,
};
