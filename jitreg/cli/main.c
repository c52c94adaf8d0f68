/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `jitreg`: finds the command and runs it. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "jitreg/base/bytes.h"
#include "jitreg/cli/commands/commands.h"
#include "jitreg/cli/console/messages.h"
#include "jitreg/cli/files/output.h"
#include "jitreg/cli/options/spelling.h"
#include "jitreg/cli/setup/launch.h"

static const JrCommand *const commands[] = {
    &jr_run_command,    &jr_record_command,    &jr_info_command,   &jr_report_command,
    &jr_browse_command, &jr_annotate_command,  &jr_replay_command, &jr_calls_command,
    &jr_tree_command,   &jr_backtrace_command, &jr_dump_command,   &jr_diff_command,
    &jr_export_command, &jr_symbols_command,
};

static void print_usage(FILE *to)
{
    fputs("Usage: jitreg COMMAND [OPTIONS] [TRACE...]\n\n"
          "Reads what `valgrind --tool=jitreg PROGRAM` recorded.\n\nCommands:\n",
          to);
    for (size_t i = 0; i < JR_COUNT(commands); i++)
        fprintf(to, "  %-10s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\nWith no TRACE, the newest jitreg.out.* here is read. A TRACE may be compressed\n"
          "with gzip or zstd, and - is standard input. See also `jitreg COMMAND --help`.\n",
          to);
}

static const JrCommand *find_command(const char *name)
{
    JrSpelling spelling = {.typed = name};
    for (size_t i = 0; i < JR_COUNT(commands); i++) {
        if (strcmp(name, commands[i]->name) == 0)
            return commands[i];
        jr_spelling_offer(&spelling, commands[i]->name);
    }
    if (spelling.best)
        jr_misuse("unknown command '%s'; did you mean `jitreg %s`?", name, spelling.best);
    if (access(name, F_OK) == 0)
        jr_misuse("a command comes first, as in `jitreg report %s`", name);
    jr_misuse("unknown command '%s'; see `jitreg --help`", name);
}

static int run(const JrCommand *command, int count, char **arguments)
{
    if (command->run_unparsed)
        return command->run_unparsed(count, arguments);
    JrOptions options = jr_options_parse(command, count, arguments);
    jr_output_open(options.output);
    jr_terminal_start(options.color, !options.no_pager, options.wide);
    int status = command->run(&options);
    jr_progress_clear();
    jr_options_free(&options);
    return status;
}

int main(int argc, char **argv)
{
    jr_launch_if_following_exec(argc, argv);
    if (argc < 2) {
        print_usage(stderr);
        return JR_STATUS_MISUSE;
    }
    const char *first = argv[1];
    bool wants_help = !strcmp(first, "--help") || !strcmp(first, "-h") || !strcmp(first, "help");
    int status = JR_STATUS_DONE;
    if (wants_help && argc > 2)
        jr_print_help(find_command(argv[2]));
    else if (wants_help)
        print_usage(stdout);
    else if (strcmp(first, "--version") == 0)
        puts("jitreg " PACKAGE_VERSION);
    else
        status = run(find_command(first), argc - 1, argv + 1);
    jr_output_close();
    return status;
}
