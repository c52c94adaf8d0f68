/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/agents/hotspot/methods.h"

#include <stdlib.h>

#include "jitreg/agents/hotspot/signatures.h"

static void release(jvmtiEnv *jvmti, void *memory)
{
    (*jvmti)->Deallocate(jvmti, memory);
}

/* A class compiled with -g:none has no file or lines, and a native method has no lines. */
static void describe(jvmtiEnv *jvmti, HsMethod *method)
{
    jclass class = NULL;
    char *class_signature = NULL, *name = NULL, *signature = NULL, *file = NULL;
    if (!(*jvmti)->GetMethodDeclaringClass(jvmti, method->id, &class) &&
        !(*jvmti)->GetClassSignature(jvmti, class, &class_signature, NULL) &&
        !(*jvmti)->GetMethodName(jvmti, method->id, &name, &signature, NULL)) {
        method->name = hs_method_name(class_signature, name, signature);
        if (!(*jvmti)->GetSourceFileName(jvmti, class, &file))
            method->path = hs_source_path(class_signature, file);
        if (method->path &&
            (*jvmti)->GetLineNumberTable(jvmti, method->id, &method->line_count, &method->lines))
            method->line_count = 0;
    }
    release(jvmti, class_signature);
    release(jvmti, name);
    release(jvmti, signature);
    release(jvmti, file);
}

const HsMethod *hs_methods_find(HsMethods *methods, jmethodID id)
{
    HsMethod *method = methods->known;
    while (method && method->id != id)
        method = method->next;
    if (!method && (method = malloc(sizeof *method))) {
        *method = (HsMethod){.id = id, .next = methods->known};
        methods->known = method;
        describe(methods->jvmti, method);
    }
    return method && method->name ? method : NULL;
}

void hs_methods_free(HsMethods *methods)
{
    while (methods->known) {
        HsMethod *method = methods->known;
        methods->known = method->next;
        free(method->name);
        free(method->path);
        release(methods->jvmti, method->lines);
        free(method);
    }
}

/* The table is in no order. A negative index stands for the method's entry. */
int hs_method_line(const HsMethod *method, jint bytecode_index)
{
    jlocation wanted = bytecode_index < 0 ? 0 : bytecode_index;
    jvmtiLineNumberEntry best = {0, 0};
    for (jint i = 0; i < method->line_count; i++) {
        jvmtiLineNumberEntry entry = method->lines[i];
        if (entry.start_location == wanted)
            return entry.line_number;
        if (entry.start_location < wanted && entry.start_location >= best.start_location)
            best = entry;
    }
    return best.line_number;
}
