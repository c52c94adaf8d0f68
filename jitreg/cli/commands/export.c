/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `jitreg export`: chooses the format, and runs its exporter. */
#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "jitreg/base/bytes.h"
#include "jitreg/base/glob.h"
#include "jitreg/cli/commands/commands.h"
#include "jitreg/cli/export/formats.h"

#define FORMATS "perfetto|speedscope|chrome|folded|flamegraph|pprof|callgrind"

enum {
    BINARY = 1,
    LANES = 2,     /* it always keeps processes and threads apart */
    TIME_ONLY = 4, /* it has no unit for instructions */
};

typedef struct {
    JrExporter *write;
    unsigned traits;
    const char *file_names[2];  /* globs that stand in for --format; the first format wins */
    JrCodeExporter *write_code; /* or NULL */
} Format;

/* In the order of FORMATS. */
static const Format formats[] = {
    {jr_export_perfetto, BINARY | LANES | TIME_ONLY, {"*.pftrace", "*.perfetto-trace"}, NULL},
    {jr_export_speedscope, LANES, {"*.speedscope.json"}, NULL},
    {jr_export_chrome, LANES | TIME_ONLY, {"*.json"}, NULL},
    {jr_export_folded, 0, {"*.folded"}, NULL},
    {jr_export_flamegraph, 0, {"*.svg"}, NULL},
    {jr_export_pprof, BINARY, {"*.pprof", "*.pb.gz"}, jr_export_code_pprof},
    {jr_export_callgrind, 0, {"callgrind.out*", "*.callgrind"}, jr_export_code_callgrind},
};

static const Format *choose_format(const JrOptions *options)
{
    if (options->format)
        return &formats[jr_choose("format", options->format, FORMATS)];
    char name[NAME_MAX + 1];
    snprintf(name, sizeof name, "%s", options->output ? basename(options->output) : "");
    for (char *at = name; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    for (const Format *format = formats; format < formats + JR_COUNT(formats); format++)
        for (size_t i = 0; i < JR_COUNT(format->file_names); i++)
            if (format->file_names[i] && jr_glob_match(format->file_names[i], name))
                return format;
    jr_misuse("`jitreg export` needs --format=" FORMATS ", or a telling name such as -o flame.svg");
}

static void export_code(const Format *format, JrReading *reading, const JrOptions *options)
{
    if (options->group)
        jr_misuse("an export of --mode=code takes no --by; choose a thread with --tid");
    JrCode code = jr_code_read(reading, options);
    format->write_code(reading, &code);
    jr_code_free(&code);
}

static int run(const JrOptions *options)
{
    const Format *format = choose_format(options);
    if ((format->traits & BINARY) && isatty(STDOUT_FILENO))
        jr_misuse("this format is binary, and not for a terminal; name a file with -o FILE");
    if ((format->traits & LANES) && options->group)
        jr_misuse("this format always shows processes and threads side by side, so it takes no "
                  "--by");
    bool by_category = jr_choose("color-by", options->color_by, "kind|category");
    if (options->color_by && format->write != jr_export_flamegraph)
        jr_misuse("--color-by is only for a flame graph");
    if (options->category_files.count && !by_category)
        jr_misuse("--categories goes with --color-by=category");
    jr_terminal_page();
    JrReading reading = jr_reading_new();
    if (format->write_code && jr_code_is_named(options))
        export_code(format, &reading, options);
    else
        format->write(&reading, options);
    if ((format->traits & TIME_ONLY) && reading.clock == JR_CLOCK_INSTR)
        jr_inform("this format knows only time, so each instruction shows as 1 ns");
    jr_reading_free(&reading);
    return JR_STATUS_DONE;
}

const JrCommand jr_export_command = {
    .name = "export",
    .arguments = "[--format=FORMAT] -o FILE [OPTIONS] [TRACE...]",
    .summary = "A flame graph, or a file for another viewer",
    .details = "Formats: " FORMATS "\n"
               "Groups: process|thread\n\n"
               "The first three are timelines, with several traces side by side as processes.\n"
               "The others add all up, unless --by keeps them apart. With no --format, the name\n"
               "of the file decides: .pftrace, .speedscope.json, .json, .folded, .svg, .pb.gz or\n"
               "callgrind.out. A recording of --mode=code goes to pprof or callgrind.\n\n"
               "Examples:\n"
               "  jitreg export --format=flamegraph -o flame.svg\n"
               "  jitreg export --format=perfetto -t 10us -o run.pftrace\n"
               "  jitreg export --by=process -o ranks.svg rank.*\n",
    .takes = JR_TAKES_FILTERS | JR_TAKES_FORMAT | JR_TAKES_GROUP | JR_TAKES_COLOR_BY |
             JR_TAKES_CATEGORIES,
    .run = run,
};
