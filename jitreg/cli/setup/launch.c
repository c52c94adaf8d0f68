/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Starting our Valgrind on a program whose runtime has been set up. Its arguments are:
 *
 *   --jit-launcher=READER --jit-setup=STATE THIS PROGRAM'S OPTIONS... THE RUN'S OPTIONS... COMMAND
 *
 * All that lasts from one program to the next is in them, since a program may clear the
 * environment. */
#include "jitreg/cli/setup/launch.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "jitreg/cli/console/buffer.h"
#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/setup/children.h"
#include "jitreg/cli/setup/places.h"
#include "jitreg/cli/setup/settings.h"

#define LAUNCHER_OPTION "--jit-launcher="
#define STATE_OPTION "--jit-setup="

/* STATE is these numbers and then the marks of the settings, with commas between them. It ends
 * with the directory in which the run began, if that has a name. */
enum {
    FIRST_PID,
    STDERR_DEVICE, /* of the first process */
    STDERR_INODE,
    LOG_DEVICE, /* likewise, of --log-fd */
    LOG_INODE,
    IS_REPEATABLE,
    FOLLOWS_UNASKED, /* --trace-children=yes is ours, not the user's */
    OWN_OPTIONS,     /* how many are this program's */
    STATE_NUMBERS
};

typedef struct {
    unsigned long long at[STATE_NUMBERS];
    const char *directory; /* or NULL */
} State;

static bool has_option(const JrLaunch *launch, const char *globs)
{
    JrList inherited = {0};
    if (!jr_list_match(&launch->options, "--command-line-only=yes"))
        jr_list_split(&inherited, getenv("VALGRIND_OPTS"));
    bool has = jr_list_match(&launch->options, globs) || jr_list_match(&inherited, globs);
    jr_list_free(&inherited);
    return has;
}

/* What the last option that matches has after its =. */
static const char *value_of(const JrLaunch *launch, const char *glob, const char *otherwise)
{
    for (size_t i = launch->options.count; i--;) {
        if (jr_runtimes_match(glob, launch->options.at[i]))
            return strchr(launch->options.at[i], '=') + 1;
    }
    return otherwise;
}

static const char *tool_of(const JrLaunch *launch)
{
    return value_of(launch, "--tool=*", "memcheck");
}

static unsigned conditions_of_tool(const JrLaunch *launch)
{
    const char *tool = tool_of(launch);
    bool has_lines = jr_runtimes_match("callgrind cachegrind", tool) ||
                     has_option(launch, "--mode=code --mode=sample");
    return (has_lines ? JR_IF_LINES : JR_IF_NO_LINES) |
           (strcmp(tool, "memcheck") == 0 ? JR_IF_MEMCHECK : 0);
}

static State state_of_this_process(const JrLaunch *launch)
{
    struct stat status = {0};
    struct stat log = {0};
    fstat(STDERR_FILENO, &status);
    fstat((int)strtol(value_of(launch, "--log-fd=*", "-1"), NULL, 10), &log);
    return (State){.at = {[FIRST_PID] = (unsigned)getpid(),
                          [STDERR_DEVICE] = status.st_dev,
                          [STDERR_INODE] = status.st_ino,
                          [LOG_DEVICE] = log.st_dev,
                          [LOG_INODE] = log.st_ino}};
}

static char *joined(const JrList *words, const char *between)
{
    JrBuffer text = {0};
    for (size_t i = 0; i < words->count; i++) {
        jr_buffer_text(&text, i ? between : "");
        jr_buffer_text(&text, words->at[i]);
    }
    jr_buffer_add(&text, "", 1);
    return text.bytes;
}

static void tell_user(const JrSettings *settings, bool is_quiet)
{
    char *runtimes = joined(&settings->runtimes, " and ");
    char *added = jr_list_for_shell(&settings->added);
    if (!is_quiet && settings->added.count)
        jr_inform("for %s, added %s", runtimes, added);
    free(added);
    free(runtimes);
    for (size_t i = 0; i < settings->missing.count; i++)
        jr_warn("%s is missing, so the program runs without it; see jitreg's docs/agents.md",
                settings->missing.at[i]);
    for (size_t i = 0; i < settings->unrepeatable.count; i++)
        jr_warn("no settings are known that make the counts of %s repeat",
                settings->unrepeatable.at[i]);
}

static void print_for_shell(const JrList *variables, const JrList *arguments)
{
    JrList line = {0};
    for (size_t i = 0; i < variables->count; i++)
        jr_list_add(&line, "%s=%s", variables->at[i], getenv(variables->at[i]));
    jr_list_add_all(&line, arguments->at, arguments->count);
    char *text = jr_list_for_shell(&line);
    puts(text);
    free(text);
    jr_list_free(&line);
}

/* `ours` goes before the run's options. */
static void start_valgrind(const JrLaunch *launch, const JrList *ours, const JrList *variables)
{
    JrList arguments = {0};
    char *valgrind = jr_place_of_valgrind();
    jr_list_add(&arguments, "%s", valgrind);
    free(valgrind);
    jr_list_add_all(&arguments, ours->at, ours->count);
    jr_list_add_all(&arguments, launch->options.at, launch->options.count);
    if (launch->command.at[0][0] == '-')
        jr_list_add(&arguments, "--");
    jr_list_add_all(&arguments, launch->command.at, launch->command.count);
    if (!launch->is_dry_run) {
        execv(arguments.at[0], arguments.at);
        jr_fail("cannot run %s, which is installed with jitreg: %s", arguments.at[0],
                strerror(errno));
    }
    print_for_shell(variables, &arguments);
    jr_list_free(&arguments);
}

static JrList options_for_core(State state, const JrSettings *settings)
{
    JrList fields = {0};
    state.at[OWN_OPTIONS] = settings->options.count;
    for (int i = 0; i < STATE_NUMBERS; i++)
        jr_list_add(&fields, "%llu", state.at[i]);
    jr_list_add_all(&fields, settings->made.at, settings->made.count);
    char *text = joined(&fields, ",");
    char *reader = jr_place_of_reader();
    JrList options = {0};
    jr_list_add(&options, LAUNCHER_OPTION "%s", reader);
    jr_list_add(&options, STATE_OPTION "%s%s", text, state.directory ? state.directory : "");
    jr_list_add_all(&options, settings->options.at, settings->options.count);
    free(reader);
    free(text);
    jr_list_free(&fields);
    return options;
}

/* A script's interpreter is named only if it has to take arguments. */
static void insert_arguments(JrList *command, const JrProgram *program, const JrList *arguments)
{
    if (!arguments->count)
        return;
    jr_list_free(command);
    jr_list_add_all(command, program->command.at, 1);
    jr_list_add_all(command, arguments->at, arguments->count);
    jr_list_add_all(command, program->command.at + 1, program->command.count - 1);
}

/* Waits, for a second at most, until no argument is a file that was written in this second. */
static void let_files_age(const JrList *command)
{
    for (size_t i = 1; i < command->count; i++) {
        struct stat status;
        struct timespec now;
        if (stat(command->at[i], &status) != 0 || !S_ISREG(status.st_mode) ||
            clock_gettime(CLOCK_REALTIME, &now) != 0 || now.tv_sec != status.st_mtime)
            continue;
        clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &(struct timespec){now.tv_sec + 1, 0}, NULL);
        return;
    }
}

static void set_up_and_start(JrLaunch *launch, State state)
{
    JrProgram program = jr_program_find(&launch->command);
    JrSettings settings = jr_settings_make(
        &program, conditions_of_tool(launch) | (state.at[IS_REPEATABLE] ? JR_IF_REPEATABLE : 0));
    insert_arguments(&launch->command, &program, &settings.arguments);

    /* Where stderr has been redirected, a script may be reading it, as in `java -version 2>&1`. */
    State now = state_of_this_process(launch);
    bool reaches_user = now.at[STDERR_DEVICE] == state.at[STDERR_DEVICE] &&
                        now.at[STDERR_INODE] == state.at[STDERR_INODE];
    bool is_mere_helper = now.at[FIRST_PID] != state.at[FIRST_PID] && !settings.has_runtime;
    if (reaches_user && !is_mere_helper)
        tell_user(&settings, launch->is_dry_run || has_option(launch, "-q --quiet"));
    /* The program may have closed the log's descriptor, or put a file of its own there. */
    bool has_lost_log =
        now.at[LOG_DEVICE] != state.at[LOG_DEVICE] || now.at[LOG_INODE] != state.at[LOG_INODE];
    if (state.at[FOLLOWS_UNASKED] && has_lost_log &&
        strcmp(value_of(launch, "--log-fd=*", ""), "2") != 0)
        jr_list_add(&launch->options, "--log-fd=%d", STDERR_FILENO);
    if (state.at[FOLLOWS_UNASKED] && (is_mere_helper || !reaches_user))
        jr_list_add(&settings.options, "-q");
    if (state.at[IS_REPEATABLE])
        jr_list_add(&settings.options, "--jitreg-repeatable=%s",
                    settings.unrepeatable.count ? "clock-only" : "yes");

    if (settings.needs_older_files && !launch->is_dry_run)
        let_files_age(&program.command);

    JrList ours = options_for_core(state, &settings);
    start_valgrind(launch, &ours, &settings.variables);
    jr_list_free(&ours);
    jr_settings_free(&settings);
    jr_program_free(&program);
}

/* An installation that has been moved needs VALGRIND_LIB, but it may be another Valgrind's. */
static void drop_foreign_tools(void)
{
    const char *directory = getenv("VALGRIND_LIB");
    DIR *tools = directory ? opendir(directory) : NULL;
    bool has_ours = false;
    for (const struct dirent *file; tools && !has_ours && (file = readdir(tools));)
        has_ours = jr_runtimes_match("jitreg-*-linux", file->d_name);
    if (tools)
        closedir(tools);
    if (!has_ours)
        unsetenv("VALGRIND_LIB");
}

void jr_launch(JrLaunch *launch)
{
    drop_foreign_tools();
    if (launch->no_setup) {
        start_valgrind(launch, &(JrList){0}, &(JrList){0});
    } else {
        State state = state_of_this_process(launch);
        char *directory = getcwd(NULL, 0);
        state.directory = directory;
        state.at[IS_REPEATABLE] = launch->is_repeatable;
        state.at[FOLLOWS_UNASKED] = !has_option(launch, "--trace-children=*");
        if (state.at[FOLLOWS_UNASKED])
            jr_list_add(&launch->options, "--trace-children=yes");
        set_up_and_start(launch, state);
        free(directory);
    }
    jr_list_free(&launch->options);
    jr_list_free(&launch->command);
}

/* Also undoes the settings that it lists. */
static State take_state(const char *text)
{
    State state = {.directory = strchr(text, '/')};
    char *fields = jr_format("%.*s", (int)strcspn(text, "/"), text);
    char *rest = fields;
    const char *field = NULL;
    for (int i = 0; (field = strsep(&rest, ",")); i++) {
        if (i < STATE_NUMBERS)
            state.at[i] = strtoull(field, NULL, 10);
        else
            jr_settings_undo(field);
    }
    free(fields);
    return state;
}

void jr_launch_if_following_exec(int count, char **arguments)
{
    if (count < 4 || !jr_runtimes_match(LAUNCHER_OPTION "*", arguments[1]) ||
        !jr_runtimes_match(STATE_OPTION "*", arguments[2]))
        return;
    State state = take_state(arguments[2] + strlen(STATE_OPTION));
    JrLaunch launch = {0};
    int next = 3;
    for (; next + 1 < count && arguments[next][0] == '-'; next++) {
        if ((unsigned)next - 3 >= state.at[OWN_OPTIONS])
            jr_list_add(&launch.options, "%s", arguments[next]);
    }
    if (state.at[FOLLOWS_UNASKED] && state.at[FIRST_PID] != (unsigned)getpid())
        jr_children_keep_files_apart(&launch.options);
    if (state.at[FOLLOWS_UNASKED] && state.directory) {
        bool is_named = has_option(&launch, "--*-out-file=*");
        jr_children_keep_files_in(&launch.options, state.directory,
                                  is_named ? NULL : jr_children_default_file(tool_of(&launch)));
    }
    jr_list_add_all(&launch.command, arguments + next, (size_t)(count - next));
    set_up_and_start(&launch, state);
}
