/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The list of modes, and the choice of one by the command line. */
#include "jitreg/tool/modes/modes.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_options.h"

#include "jitreg/base/bytes.h"
#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/options.h"

/* ---- A new mode goes into each of these four ---- */

extern const Mode trace_mode, ring_mode, profile_mode, sample_mode, bbv_mode, code_mode;

static const Mode *const modes[] = {
    [JR_MODE_TRACE] = &trace_mode,   [JR_MODE_RING] = &ring_mode, [JR_MODE_PROFILE] = &profile_mode,
    [JR_MODE_SAMPLE] = &sample_mode, [JR_MODE_BBV] = &bbv_mode,   [JR_MODE_CODE] = &code_mode,
};

static const HChar usage[] =
    "    --mode=trace|ring|profile|sample|bbv|code  every event; the latest events;\n"
    "                               a calling-context tree; stack samples; block\n"
    "                               vectors; a count for each instruction [trace]\n";

static const HChar hint[] = "The modes are trace, ring, profile, sample, bbv and code.";

/* ---- The choice ---- */

static const HChar *const names[] = {JR_MODE_NAMES};
_Static_assert(JR_COUNT(names) == JR_MODE_LAST + 1, "each mode has a name");
_Static_assert(JR_COUNT(modes) == JR_MODE_LAST + 1, "each mode is listed");

static const HChar **arguments;
static size_t count;
static size_t capacity;

void modes_print_usage(void)
{
    options_print_usage(usage);
    for (size_t i = 0; i < JR_COUNT(modes); i++)
        VG_(printf)("%s", modes[i]->usage ? modes[i]->usage : "");
}

static void parse_mode(const HChar *argument, const HChar *name)
{
    for (options.mode = 0; options.mode < JR_COUNT(modes); options.mode++) {
        if (VG_STREQ(name, names[options.mode]))
            return;
    }
    VG_(fmsg_bad_option)(argument, "%s\n", hint);
}

Bool modes_parse(const HChar *argument)
{
    if (VG_(Clo_Mode)() == cloP &&
        jr_grow(&jr_core_allocator, &arguments, &capacity, count + 1, sizeof argument))
        arguments[count++] = argument;
    const HChar *name = NULL;
    if (VG_STR_CLO(argument, "--mode", name)) {
        parse_mode(argument, name);
        return True;
    }
    for (size_t i = 0; i < JR_COUNT(modes); i++) {
        if (modes[i]->parse_option && modes[i]->parse_option(argument))
            return True;
    }
    return False;
}

/* The argument that starts so, or NULL. The last value of an option is the one that must fit. */
static const HChar *find_argument(const HChar *start)
{
    for (size_t i = count; i--;) {
        if (VG_STREQN(VG_(strlen)(start), arguments[i], start))
            return arguments[i];
        if (VG_STREQN(VG_(strcspn)(arguments[i], "=") + 1, arguments[i], start))
            return NULL;
    }
    return NULL;
}

static Bool is_listed(const OptionRule *rule, const OptionRule *list)
{
    while (list && list->start && !VG_STREQ(list->start, rule->start))
        list++;
    return list && list->start;
}

static void refuse_options(const Mode *mode, const OptionRule *rules)
{
    for (const OptionRule *rule = rules; rule && rule->start; rule++) {
        const HChar *given = find_argument(rule->start);
        if (!given || is_listed(rule, mode->own_options))
            continue;
        VG_(fmsg)("%s does not fit --mode=%s: %s.\n", given, names[options.mode], rule->reason);
        VG_(exit)(1);
    }
}

const Mode *modes_choose(void)
{
    const Mode *mode = modes[options.mode];
    for (size_t i = 0; i < JR_COUNT(modes); i++)
        refuse_options(mode, modes[i]->own_options);
    refuse_options(mode, mode->refused_options);
    if (mode->finish_options)
        mode->finish_options();
    return mode;
}
