/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The JVMTI agent that names HotSpot's generated code: java -agentpath:hotspot.so.
 *
 * Most events come from a service thread, a while after the code may first have run, so all names
 * are late ones. */
#include <jvmti.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <valgrind/jitreg.h>

#include "jitreg/agents/hotspot/code.h"
#include "jitreg/agents/hotspot/methods.h"
#include "jitreg/agents/hotspot/positions.h"
#include "jitreg/agents/hotspot/tiers.h"

typedef enum {
    AT_START = 1,
    AT_END
} Moment;

/* Set while the events on this thread are those that catch_up asked for. */
static _Thread_local Moment catching_up;

/* In Valgrind's log, so that the program's own output stays as it is. */
static void complain(const char *cause)
{
    static atomic_flag has_complained = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&has_complained))
        VALGRIND_PRINTF("jitreg: HotSpot's code gets no names: %s\n", cause);
}

static bool give_name(HsCode code, const char *name)
{
    bool accepted = name && hs_code_name(code, name);
    if (!accepted)
        complain("memory has run out, or this Valgrind takes no names from client requests");
    return accepted;
}

/* From malloc; NULL if memory runs out. */
static char *name_with_tier(jvmtiEnv *jvmti, const HsMethod *method, const char *code)
{
    HsTier tier = hs_tier_of(code);
    jboolean is_native = JNI_FALSE;
    (*jvmti)->IsMethodNative(jvmti, method->id, &is_native);
    char *name = NULL;
    int length = tier.level ? asprintf(&name, "%s [tier %d%s]", method->name, tier.level,
                                       tier.is_osr ? " OSR" : "")
                            : asprintf(&name, "%s%s", method->name, is_native ? " [native]" : "");
    return length < 0 ? NULL : name;
}

static void JNICALL on_method_load(jvmtiEnv *jvmti, jmethodID id, jint size, const void *start,
                                   jint map_length, const jvmtiAddrLocationMap *map,
                                   const void *compile_info)
{
    (void)map_length, (void)map;
    HsCode code = {start, (const char *)start + size, id};
    if (size <= 0 || hs_code_is_named(code))
        return;
    HsMethods methods = {.jvmti = jvmti};
    const HsMethod *method = hs_methods_find(&methods, id);
    if (method) {
        char *name = name_with_tier(jvmti, method, code.start);
        if (give_name(code, name))
            hs_positions_register(&methods, code.start, code.end, compile_info);
        free(name);
    }
    hs_methods_free(&methods);
}

static void JNICALL on_method_unload(jvmtiEnv *jvmti, jmethodID id, const void *start)
{
    (void)jvmti;
    hs_code_unname(start, id);
}

/* A list of all stubs also has the compilers' scratch buffers, which are freed with no event. So
 * while the program may still reuse their memory, only these kinds are taken from it. */
static bool is_lasting(const char *name)
{
    static const char *const prefixes[] = {"native signature handlers",
                                           "InlineCacheBuffer",
                                           "jni_fast_Get",
                                           "vtable stub",
                                           "itable stub",
                                           "I2C/C2I adapters"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

static void JNICALL on_stub(jvmtiEnv *jvmti, const char *name, const void *start, jint size)
{
    (void)jvmti;
    HsCode code = {start, (const char *)start + size, NULL};
    if (size <= 0 || !name || !*name || hs_code_is_named(code))
        return;
    /* The list also has the buffers that hold the stubs, after the stubs themselves. */
    if (!catching_up ||
        ((catching_up == AT_END || is_lasting(name)) && !hs_code_overlaps_named(code)))
        give_name(code, name);
}

/* Asks for all the code that there is. At the start, some was made with no event. At the end, the
 * service thread may have events that it will never deliver. */
static void catch_up(jvmtiEnv *jvmti, Moment moment)
{
    catching_up = moment;
    if ((*jvmti)->GenerateEvents(jvmti, JVMTI_EVENT_DYNAMIC_CODE_GENERATED) ||
        (*jvmti)->GenerateEvents(jvmti, JVMTI_EVENT_COMPILED_METHOD_LOAD))
        complain("the virtual machine does not list the code that it has");
    catching_up = 0;
}

typedef struct {
    JavaVM *vm;
    jvmtiEnv *jvmti;
    Moment moment;
    bool is_done;
} Errand;

static void *catch_up_apart(void *context)
{
    Errand *errand = context;
    JavaVM *vm = errand->vm;
    JavaVMAttachArgs arguments = {.version = JNI_VERSION_1_2, .name = (char[]){"jitreg"}};
    void *jni = NULL;
    errand->is_done = (*vm)->AttachCurrentThreadAsDaemon(vm, &jni, &arguments) == JNI_OK;
    if (errand->is_done) {
        catch_up(errand->jvmti, errand->moment);
        (*vm)->DetachCurrentThread(vm);
    }
    return NULL;
}

/* How much is left to do depends on how far the service thread has come. Where counts must repeat,
 * that work is kept off the program's thread. */
static void catch_up_somewhere(jvmtiEnv *jvmti, JNIEnv *jni, Moment moment)
{
    Errand errand = {.jvmti = jvmti, .moment = moment};
    pthread_t thread;
    if (getenv("JITREG_REPEATABLE") && (*jni)->GetJavaVM(jni, &errand.vm) == JNI_OK &&
        pthread_create(&thread, NULL, catch_up_apart, &errand) == 0)
        pthread_join(thread, NULL);
    if (!errand.is_done)
        catch_up(jvmti, moment);
}

static void JNICALL on_start(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
    (void)thread;
    catch_up_somewhere(jvmti, jni, AT_START);
}

static void JNICALL on_end(jvmtiEnv *jvmti, JNIEnv *jni)
{
    catch_up_somewhere(jvmti, jni, AT_END);
}

/* Gives the cause of a failure, or NULL. Listening for compiled methods also turns on
 * -XX:+DebugNonSafepoints, which gives positions between the safepoints. */
static const char *subscribe(JavaVM *vm)
{
    static const jvmtiCapabilities capabilities = {.can_generate_compiled_method_load_events = 1,
                                                   .can_get_source_file_name = 1,
                                                   .can_get_line_numbers = 1};
    static const jvmtiEventCallbacks callbacks = {.VMInit = on_start,
                                                  .VMDeath = on_end,
                                                  .CompiledMethodLoad = on_method_load,
                                                  .CompiledMethodUnload = on_method_unload,
                                                  .DynamicCodeGenerated = on_stub};
    static const jvmtiEvent events[] = {
        JVMTI_EVENT_VM_INIT, JVMTI_EVENT_VM_DEATH, JVMTI_EVENT_COMPILED_METHOD_LOAD,
        JVMTI_EVENT_COMPILED_METHOD_UNLOAD, JVMTI_EVENT_DYNAMIC_CODE_GENERATED};

    jvmtiEnv *jvmti = NULL;
    if ((*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_0) != JNI_OK)
        return "this virtual machine has no JVMTI";
    if ((*jvmti)->AddCapabilities(jvmti, &capabilities))
        return "this virtual machine does not report compiled methods and their lines";
    hs_tiers_start(vm);
    jvmtiError error = (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
    for (size_t i = 0; !error && i < sizeof events / sizeof *events; i++)
        error = (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, events[i], NULL);
    return error ? "this virtual machine refuses to send its events" : NULL;
}

/* Any other result than JNI_OK would end the program. */
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved)
{
    (void)options, (void)reserved;
    static bool is_loaded; /* the user may name the agent, and `jitreg run` too */
    const char *failure = RUNNING_ON_VALGRIND && !is_loaded ? subscribe(vm) : NULL;
    is_loaded = true;
    if (failure)
        complain(failure);
    return JNI_OK;
}
