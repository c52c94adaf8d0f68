/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `jitreg annotate`: chooses the functions, and has them listed. */
#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

#include "jitreg/cli/code/listing.h"
#include "jitreg/cli/commands/commands.h"
#include "jitreg/cli/console/print.h"

static void print_json(JrLister *lister, const JrReading *reading, const JrVersionsList *list,
                       size_t shown)
{
    printf("{\"complete\": %s, \"total\": %" PRIu64 ", \"functions\": [",
           reading->complete ? "true" : "false", lister->code->whole);
    for (size_t i = 0; i < shown; i++) {
        fputs(i ? "," : "", stdout);
        jr_listing_print_json(lister, &list->items[i]);
    }
    puts("]}");
}

static void print_text(JrLister *lister, const JrVersionsList *list, size_t shown)
{
    for (size_t i = 0; i < shown; i++) {
        fputs(i ? "\n\n" : "", stdout);
        jr_listing_print(lister, &list->items[i]);
    }
}

/* In a short run the runtime's start-up is hotter than the user's code. */
static void point_to_generated_code(const JrFunctions *functions, const JrVersionsList *list)
{
    for (size_t i = 0; i < list->count; i++) {
        if (!jr_body_is_generated(functions, list->items[i].bodies[0]))
            continue;
        if (i)
            jr_inform("the hottest function is not generated code; --jit-only shows %s",
                      jr_function_name(functions, list->items[i].function));
        return;
    }
}

static int run(const JrOptions *options)
{
    bool json = jr_choose("format", options->format, "text|json");
    JrReading reading = jr_reading_new();
    JrCode code = jr_code_read(&reading, options);
    JrVersionsList list = jr_versions_find(&code, &reading.functions);
    bool only_hottest = options->limit == UINT64_MAX && !options->filter.functions.count;
    size_t shown = MIN(list.count, only_hottest ? 1 : options->limit);
    if (only_hottest)
        point_to_generated_code(&reading.functions, &list);
    if (!list.count)
        jr_inform("no such code ran, so there is nothing to annotate");

    JrLister lister = jr_lister_new(&code, &reading, options);
    jr_terminal_page();
    if (json)
        print_json(&lister, &reading, &list, shown);
    else
        print_text(&lister, &list, shown);
    jr_lister_free(&lister);
    jr_versions_free(&list);
    jr_code_free(&code);
    jr_reading_free(&reading);
    return JR_STATUS_DONE;
}

const JrCommand jr_annotate_command = {
    .name = "annotate",
    .arguments = "[--function=GLOB] [OPTIONS] [TRACE...]",
    .summary = "Source and disassembly with counts",
    .details = "Needs a recording of --mode=code. Lists each function that matches, hottest\n"
               "first and without what it calls, or else the hottest function of all. A star\n"
               "marks hot instructions, and > marks inlined source.\n\n"
               "Formats: text|json [text]\n\n"
               "Examples:\n"
               "  jitreg record --mode=code -- node app.js\n"
               "  jitreg annotate --jit-only\n"
               "  jitreg annotate --function=parse --source-map=/build/src=src\n",
    .takes = JR_TAKES_SELECTION | JR_TAKES_FORMAT | JR_TAKES_LIMIT | JR_TAKES_LISTING |
             JR_TAKES_EMITTERS,
    .run = run,
};
