/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a command will really run. */
#include "jitreg/cli/setup/program.h"

#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "jitreg/cli/console/heap.h"

enum {
    SCRIPTS_MAX = 4, /* that are each other's interpreters, as in Linux */
    FIRST_LINE_MAX = 4096
};

static bool is_executable(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

static char *search_path(const char *name)
{
    if (strchr(name, '/'))
        return is_executable(name) ? jr_format("%s", name) : NULL;
    for (const char *rest = getenv("PATH"); rest;) {
        int size = (int)strcspn(rest, ":");
        char *path = size ? jr_format("%.*s/%s", size, rest, name) : jr_format("./%s", name);
        if (is_executable(path))
            return path;
        free(path);
        rest = rest[size] ? rest + size + 1 : NULL;
    }
    return NULL;
}

static void read_start(const char *path, char start[FIRST_LINE_MAX])
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = fd < 0 ? 0 : read(fd, start, FIRST_LINE_MAX - 1);
    start[size > 0 ? size : 0] = '\0';
    if (fd >= 0)
        close(fd);
}

/* `line` follows the script's #!. All that comes after the interpreter is one argument. */
static void put_interpreter_first(JrList *command, const char *script, const char *line)
{
    JrList whole = {0};
    line += strspn(line, " \t");
    int size = (int)strcspn(line, " \t\n");
    jr_list_add(&whole, "%s%.*s", memchr(line, '/', (size_t)size) ? "" : "./", size, line);
    line += size + strspn(line + size, " \t");
    size = (int)strcspn(line, "\n");
    while (size && strchr(" \t", line[size - 1]))
        size--;
    if (size)
        jr_list_add(&whole, "%.*s", size, line);
    jr_list_add(&whole, "%s", script);
    jr_list_add_all(&whole, command->at + 1, command->count - 1);
    jr_list_free(command);
    *command = whole;
}

/* Gives the end of a pipe from which to read what the loader prints, or NULL. */
static FILE *start_loader(char *path, pid_t *child)
{
    Dl_info loader;
    int ends[2];
    if (!dladdr((void *)getauxval(AT_BASE), &loader) || pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    char *arguments[] = {(char *)loader.dli_fname, (char[]){"--list"}, path, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    int error = posix_spawn(child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    FILE *output = error ? NULL : fdopen(ends[0], "r");
    if (!output)
        close(ends[0]);
    return output;
}

static void list_libraries(JrProgram *program)
{
    pid_t child = 0;
    FILE *output = start_loader(program->path, &child);
    if (!output)
        return;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, output) > 0) {
        const char *arrow = strstr(line, " => ");
        const char *address = strrchr(line, '(');
        if (arrow && address && address - arrow > 5)
            jr_list_add(&program->libraries, "%.*s", (int)(address - arrow - 5), arrow + 4);
    }
    free(line);
    fclose(output);
    waitpid(child, NULL, 0);
    /* If the signal is blocked, the program would get it. */
    sigset_t ended;
    sigemptyset(&ended);
    sigaddset(&ended, SIGCHLD);
    sigtimedwait(&ended, NULL, &(struct timespec){0});
}

JrProgram jr_program_find(const JrList *command)
{
    JrProgram program = {0};
    jr_list_add_all(&program.command, command->at, command->count);
    bool is_script = true;
    for (int depth = 0; is_script && depth <= SCRIPTS_MAX; depth++) {
        char start[FIRST_LINE_MAX] = "";
        char *path = search_path(program.command.at[0]);
        if (path)
            read_start(path, start);
        is_script = strncmp(start, "#!", 2) == 0;
        if (is_script)
            put_interpreter_first(&program.command, path, start + 2);
        else if (strncmp(start, ELFMAG, SELFMAG) == 0)
            program.path = realpath(path, NULL);
        free(path);
    }
    if (program.path)
        list_libraries(&program);
    return program;
}

void jr_program_free(JrProgram *program)
{
    jr_list_free(&program->command);
    jr_list_free(&program->libraries);
    free(program->path);
}

static bool file_holds(const char *path, const char *text)
{
    struct stat status;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    size_t size = fstat(fd, &status) == 0 ? (size_t)status.st_size : 0;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    close(fd);
    if (bytes == MAP_FAILED)
        return false;
    bool holds = memmem(bytes, size, text, strlen(text)) != NULL;
    munmap(bytes, size);
    return holds;
}

static bool is_among(const char *list, const char *path)
{
    return jr_runtimes_match(list, basename(path));
}

static bool is_called(const JrProgram *program, const JrRuntime *runtime)
{
    bool is = file_holds(program->path, runtime->called);
    for (size_t i = 0; !is && i < program->libraries.count; i++) {
        const char *library = program->libraries.at[i];
        is = !is_among(runtime->libraries, library) && file_holds(library, runtime->called);
    }
    return is;
}

static bool has_beside(const char *path, const char *ending)
{
    char *other = jr_format("%s%s", path, ending);
    bool has = access(other, F_OK) == 0;
    free(other);
    return has;
}

JrTie jr_program_tie(const JrProgram *program, const JrRuntime *runtime)
{
    if (!program->path)
        return JR_TIE_NONE;
    if (is_among(runtime->programs, program->path))
        return JR_TIE_OWN;
    for (size_t i = 0; i < program->libraries.count; i++) {
        if (is_among(runtime->libraries, program->libraries.at[i]))
            return !runtime->called || is_called(program, runtime) ? JR_TIE_EMBEDS : JR_TIE_NONE;
    }
    return runtime->beside && has_beside(program->path, runtime->beside) ? JR_TIE_EMBEDS
                                                                         : JR_TIE_NONE;
}

bool jr_program_holds(const JrProgram *program, const JrRuntime *runtime, const char *text)
{
    for (size_t i = 0; i < program->libraries.count; i++) {
        const char *library = program->libraries.at[i];
        if (is_among(runtime->libraries, library) && file_holds(library, text))
            return true;
    }
    return file_holds(program->path, text);
}
