/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the virtual machine knows of Java methods: their names, files and lines. */
#ifndef JITREG_AGENTS_HOTSPOT_METHODS_H
#define JITREG_AGENTS_HOTSPOT_METHODS_H

#include <jvmti.h>

typedef struct HsMethod {
    jmethodID id;
    char *name;
    char *path; /* of its source; NULL if the class does not say */
    jvmtiLineNumberEntry *lines;
    jint line_count;
    struct HsMethod *next;
} HsMethod;

/* The methods asked for so far. Start with only `jvmti` set. Classes can be redefined and unloaded,
 * so keep it no longer than one event. */
typedef struct {
    jvmtiEnv *jvmti;
    HsMethod *known;
} HsMethods;

/* NULL if the virtual machine cannot tell, or memory runs out. */
const HsMethod *hs_methods_find(HsMethods *methods, jmethodID id);

void hs_methods_free(HsMethods *methods);

/* The line of a bytecode, as in Java's own stack traces; 0 if there is none. */
int hs_method_line(const HsMethod *method, jint bytecode_index);

#endif
