/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What we know of each runtime: how to recognise it, and how to make it publish its names.
 *
 * `jitreg run` and `jitreg record` apply the settings, and the closing note prints the advice. A
 * "list" here is a string of globs with one space between them. A NULL list matches nothing. */
#ifndef JITREG_RUNTIMES_RUNTIMES_H
#define JITREG_RUNTIMES_RUNTIMES_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    /* The words of `text` go before the program's arguments. A program that only embeds the runtime
     * gets them as JR_ADD_TO_VARIABLE does, or not at all if there is no `variable`. */
    JR_ADD_ARGUMENTS = 1,
    /* `text` goes before what `variable` holds, with a space between them. */
    JR_ADD_TO_VARIABLE,
    /* `variable` becomes `text`. If the user has set it, the setting is left out, unless
     * `handed_on` names a variable in which an agent looks for the user's value. */
    JR_SET_VARIABLE,
    /* `text` is one option, and goes before the user's options for Valgrind. */
    JR_ADD_VALGRIND_OPTION,
    /* `file` joins LD_PRELOAD. */
    JR_PRELOAD,
    /* Adds nothing. For `creates`, when it has an `unless` of its own. */
    JR_ONLY_REMOVE,
} JrSettingKind;

/* What must hold for a setting to be made. */
enum {
    JR_IF_MEMCHECK = 1 << 0,
    JR_IF_REPEATABLE = 1 << 1, /* `record --repeatable` */
    JR_IF_EMBEDDED = 1 << 2,   /* the program is not the runtime's own, but links its library */
    JR_IF_OWN = 1 << 3,        /* the opposite */
    JR_IF_LINES = 1 << 4,      /* the tool counts by source line */
    JR_IF_NO_LINES = 1 << 5,
};

typedef struct {
    JrSettingKind kind;
    unsigned only;    /* JR_IF_... */
    const char *text; /* a % in it stands for the path of `file` */
    const char *variable;
    const char *handed_on;
    /* One of our files, from libexec/. If it is missing, the user is told. */
    const char *file;
    /* A list. The user has decided the matter if it matches an argument, two neighbours joined, a
     * word of the runtime's `option_variables`, or NAME=VALUE in the environment. */
    const char *unless;
    /* Only versions that have the setting hold this text, in their program or `libraries`. */
    const char *needs;
    /* A list of the names of the files that the setting makes the runtime write, with %p for the
     * process's id. They are removed. */
    const char *creates;
} JrSetting;

enum {
    JR_SETTINGS_MAX = 16
};

/* Names of files are matched without their directories, once links have been followed. */
typedef struct {
    const char *name;
    const char *programs;  /* a list of the runtime's own programs */
    const char *libraries; /* a list; a program that loads one at its start embeds the runtime */
    /* For a library that many programs load and few use: the function that one of the program's
     * other objects must name. */
    const char *called;
    const char *beside; /* PROGRAM embeds the runtime if PROGRAM with this ending is a file too */
    const char *makers; /* a list of the further objects that make its code executable */
    /* A list of the programs that embed it and yet take its options, each after `tool_prefix`. */
    const char *tools;
    const char *tool_prefix;
    /* Variables from which the runtime takes options, with one space between them. */
    const char *option_variables;
    /* How to get names without `jitreg run`, as a sentence. NULL if unnamed code of this runtime is
     * not worth a closing note. */
    const char *advice;
    /* Its agent cannot learn of a few stubs, so there is no note once some code has a name. */
    bool has_hidden_stubs;
    /* It does not compile a file that was written in the second in which it starts. */
    bool needs_older_files;
    bool repeats_unaided;                /* its counts repeat with no JR_IF_REPEATABLE setting */
    JrSetting settings[JR_SETTINGS_MAX]; /* those that are not used have no `kind` */
} JrRuntime;

enum {
    JR_RUNTIMES_MAX = 32
};

extern const JrRuntime jr_runtimes[];
extern const size_t jr_runtime_count;

/* Whether one of the list's globs matches all of `text`. A glob may have 63 bytes. */
bool jr_runtimes_match(const char *list, const char *text);

/* The runtime of which the ELF object with this file name is a part, or NULL. */
const JrRuntime *jr_runtime_of_object(const char *name);

#endif
