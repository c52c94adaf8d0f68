/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Applying the table of runtimes to one program. */
#include "jitreg/cli/setup/settings.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/setup/places.h"

static const char *variable_of(const JrSetting *setting)
{
    return setting->kind == JR_PRELOAD ? "LD_PRELOAD" : setting->variable;
}

static const char *separator_of(const JrSetting *setting)
{
    return setting->kind == JR_PRELOAD ? ":" : " ";
}

/* A new string. */
static char *text_of(const JrSetting *setting)
{
    if (!setting->file)
        return jr_format("%s", setting->text);
    const char *text = setting->text ? setting->text : "%";
    int before = (int)strcspn(text, "%");
    char *path = jr_place_in_libexec(setting->file);
    char *whole = jr_format("%.*s%s%s", before, text, path, text + before + (text[before] != 0));
    free(path);
    return whole;
}

/* What goes before each of the runtime's options, or NULL if the program does not take them. */
static const char *prefix_of_options(const JrProgram *program, const JrRuntime *runtime,
                                     unsigned conditions)
{
    if (!(conditions & JR_IF_EMBEDDED))
        return "";
    return jr_runtimes_match(runtime->tools, basename(program->path)) ? runtime->tool_prefix : NULL;
}

/* All that a setting's `unless` is matched against. */
static JrList words_of_user(const JrProgram *program, const JrRuntime *runtime, const char *prefix)
{
    JrList words = {0};
    JrList variables = {0};
    size_t size = prefix ? strlen(prefix) : 0;
    for (char **word = program->command.at + 1; *word; word++)
        jr_list_add(&words, "%s", *word + (size && strncmp(*word, prefix, size) == 0 ? size : 0));
    jr_list_split(&variables, runtime->option_variables);
    for (size_t i = 0; i < variables.count; i++)
        jr_list_split(&words, getenv(variables.at[i]));
    jr_list_free(&variables);
    for (size_t i = 1, count = words.count; i < count; i++)
        jr_list_add(&words, "%s%s", words.at[i - 1], words.at[i]);
    for (char **binding = environ; *binding; binding++)
        jr_list_add(&words, "%s", *binding);
    return words;
}

static bool can_be_made(const JrSetting *setting, unsigned conditions)
{
    if (setting->kind == JR_SET_VARIABLE && !setting->handed_on && getenv(setting->variable))
        return false;
    if (setting->kind == JR_ADD_ARGUMENTS && (conditions & JR_IF_EMBEDDED) && !setting->variable)
        return false;
    return (setting->only & ~conditions) == 0;
}

static bool has_its_file(JrSettings *settings, const JrSetting *setting)
{
    char *path = setting->file ? jr_place_in_libexec(setting->file) : NULL;
    bool has = !path || access(path, R_OK) == 0;
    if (!has)
        jr_list_add(&settings->missing, "%s", path);
    free(path);
    return has;
}

static void set_variable(JrSettings *settings, const char *name, const char *value)
{
    setenv(name, value, 1);
    if (!jr_list_match(&settings->variables, name))
        jr_list_add(&settings->variables, "%s", name);
}

static void change_environment(JrSettings *settings, const JrSetting *setting, const char *text)
{
    const char *name = variable_of(setting);
    const char *old = getenv(name);
    if (old && setting->handed_on)
        set_variable(settings, setting->handed_on, old);
    char *value = setting->kind != JR_SET_VARIABLE && old && *old
                      ? jr_format("%s%s%s", text, separator_of(setting), old)
                      : jr_format("%s", text);
    set_variable(settings, name, value);
    free(value);
    jr_list_add(&settings->added, setting->kind == JR_SET_VARIABLE ? "%s=%s" : "%s+=%s", name,
                text);
}

/* Gives whether it went into the environment. */
static bool add(JrSettings *settings, const JrSetting *setting, const char *prefix)
{
    char *text = text_of(setting);
    bool is_argument = setting->kind == JR_ADD_ARGUMENTS && prefix;
    bool is_option = setting->kind == JR_ADD_VALGRIND_OPTION;
    JrList words = {0};
    if (is_argument && !setting->file)
        jr_list_split(&words, text);
    else if (is_argument || is_option)
        jr_list_add(&words, "%s", text);
    else
        change_environment(settings, setting, text);
    for (size_t i = 0; i < words.count; i++) {
        JrList *list = is_option ? &settings->options : &settings->arguments;
        jr_list_add(list, "%s%s", is_option ? "" : prefix, words.at[i]);
        jr_list_add(&settings->added, "%s", list->at[list->count - 1]);
    }
    jr_list_free(&words);
    free(text);
    return !is_argument && !is_option;
}

static void have_removed(JrSettings *settings, const char *names)
{
    JrList words = {0};
    jr_list_split(&words, names);
    for (size_t i = 0; i < words.count; i++)
        jr_list_add(&settings->options, "--jit-remove=%s", words.at[i]);
    jr_list_free(&words);
}

static void make_for_runtime(JrSettings *settings, const JrProgram *program, size_t row,
                             unsigned conditions)
{
    const JrRuntime *runtime = &jr_runtimes[row];
    const char *prefix = prefix_of_options(program, runtime, conditions);
    JrList user = words_of_user(program, runtime, prefix);
    unsigned known = 0;
    for (size_t i = 0; i < JR_SETTINGS_MAX && runtime->settings[i].kind; i++) {
        const JrSetting *setting = &runtime->settings[i];
        known |= setting->only & ~conditions ? 0 : setting->only;
        if (!can_be_made(setting, conditions) || jr_list_match(&user, setting->unless) ||
            (setting->needs && !jr_program_holds(program, runtime, setting->needs)) ||
            !has_its_file(settings, setting))
            continue;
        have_removed(settings, setting->creates);
        if (setting->kind != JR_ONLY_REMOVE && add(settings, setting, prefix))
            jr_list_add(&settings->made, "%zu", row * JR_SETTINGS_MAX + i);
    }
    jr_list_free(&user);
    jr_list_add(&settings->runtimes, "%s", runtime->name);
    settings->has_runtime |= runtime->programs != NULL;
    settings->needs_older_files |= runtime->needs_older_files;
    if ((conditions & JR_IF_REPEATABLE & ~known) && runtime->programs && !runtime->repeats_unaided)
        jr_list_add(&settings->unrepeatable, "%s", runtime->name);
}

JrSettings jr_settings_make(const JrProgram *program, unsigned conditions)
{
    JrSettings settings = {0};
    for (size_t row = 0; row < jr_runtime_count; row++) {
        JrTie tie = jr_program_tie(program, &jr_runtimes[row]);
        if (tie != JR_TIE_NONE)
            make_for_runtime(&settings, program, row,
                             conditions | (tie == JR_TIE_EMBEDS ? JR_IF_EMBEDDED : JR_IF_OWN));
    }
    return settings;
}

void jr_settings_free(JrSettings *settings)
{
    JrList *const lists[] = {&settings->arguments, &settings->options,     &settings->variables,
                             &settings->made,      &settings->runtimes,    &settings->added,
                             &settings->missing,   &settings->unrepeatable};
    for (size_t i = 0; i < sizeof lists / sizeof(JrList *); i++)
        jr_list_free(lists[i]);
}

static void take_out_of_variable(const char *name, const char *text, const char *separator)
{
    char *value = jr_format("%s%s%s", separator, getenv(name), separator);
    char *part = jr_format("%s%s%s", separator, text, separator);
    char *found = strstr(value, part);
    if (found) {
        const char *rest = found + strlen(part) - 1;
        memmove(found, rest, strlen(rest) + 1);
        value[strlen(value) - 1] = '\0';
        if (*value)
            setenv(name, value + 1, 1);
        else
            unsetenv(name);
    }
    free(part);
    free(value);
}

static void restore_variable(const char *name, const char *handed_on)
{
    const char *old = handed_on ? getenv(handed_on) : NULL;
    if (old && setenv(name, old, 1) == 0)
        unsetenv(handed_on);
    else
        unsetenv(name);
}

void jr_settings_undo(const char *mark)
{
    size_t number = strtoul(mark, NULL, 10);
    if (number / JR_SETTINGS_MAX >= jr_runtime_count)
        return;
    const JrSetting *setting =
        &jr_runtimes[number / JR_SETTINGS_MAX].settings[number % JR_SETTINGS_MAX];
    const char *name = variable_of(setting);
    const char *value = name ? getenv(name) : NULL;
    if (!value)
        return;
    char *text = text_of(setting);
    if (setting->kind != JR_SET_VARIABLE)
        take_out_of_variable(name, text, separator_of(setting));
    else if (strcmp(value, text) == 0)
        restore_variable(name, setting->handed_on);
    free(text);
}
