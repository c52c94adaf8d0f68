/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a command will really run, found out without running it.
 *
 * Nothing here fails. What cannot be found or read is a program of no known runtime, and Valgrind
 * says what is wrong with it. */
#ifndef JITREG_CLI_SETUP_PROGRAM_H
#define JITREG_CLI_SETUP_PROGRAM_H

#include "jitreg/cli/setup/list.h"
#include "jitreg/runtimes/runtimes.h"

typedef struct {
    JrList command;   /* as given; for a script, as the kernel hands it to the interpreter */
    char *path;       /* of the ELF file, with links followed; or NULL */
    JrList libraries; /* the paths of those that are loaded at its start */
} JrProgram;

/* `command` is not empty. Has the dynamic loader list the libraries, in a child process. */
JrProgram jr_program_find(const JrList *command);
void jr_program_free(JrProgram *program);

typedef enum {
    JR_TIE_NONE,
    JR_TIE_OWN, /* it is the runtime's own program */
    JR_TIE_EMBEDS,
} JrTie;

JrTie jr_program_tie(const JrProgram *program, const JrRuntime *runtime);

/* Whether the program's file, or one of the runtime's libraries that it loads, holds this text. */
bool jr_program_holds(const JrProgram *program, const JrRuntime *runtime, const char *text);

#endif
