/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Fitting the run's options to later programs. Our own tool sees to its files itself. */
#include "jitreg/cli/setup/children.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "jitreg/base/bytes.h"
#include "jitreg/cli/console/buffer.h"
#include "jitreg/cli/console/heap.h"
#include "jitreg/runtimes/runtimes.h"

static bool names_output(const char *option)
{
    return jr_runtimes_match("--log-file=* --xml-file=* --*-out-file=* --xtree-*-file=*", option) &&
           !jr_runtimes_match("--jitreg-out-file=*", option);
}

static void replace(char **option, char *with)
{
    free(*option);
    *option = with;
}

void jr_children_keep_files_apart(JrList *options)
{
    for (char **option = options->at; option && *option; option++) {
        if (names_output(*option) && !jr_runtimes_match("*%p* *=/dev/*", *option))
            replace(option, jr_format("%s.%%p", *option));
    }
}

static void start_from(char **option, const char *directory)
{
    bool is_pattern = names_output(*option) || jr_runtimes_match("--jit-symbols=*", *option);
    if (!is_pattern && !jr_runtimes_match("--suppressions=* --translation-cache=*", *option))
        return;
    const char *path = strchr(*option, '=') + 1;
    /* A variable may hold an absolute path. */
    if (!*path || *path == '/' || (is_pattern && jr_runtimes_match("%q*", path)))
        return;
    JrBuffer whole = {0};
    jr_buffer_add(&whole, *option, (size_t)(path - *option));
    for (const char *c = directory; *c; c++)
        jr_buffer_add(&whole, *c == '%' ? "%%" : c, *c == '%' && is_pattern ? 2 : 1);
    jr_buffer_text(&whole, "/");
    jr_buffer_add(&whole, path, strlen(path) + 1);
    replace(option, whole.bytes);
}

void jr_children_keep_files_in(JrList *options, const char *directory, const char *default_file)
{
    char *here = getcwd(NULL, 0);
    bool has_left = !here || strcmp(here, directory) != 0;
    free(here);
    if (!has_left)
        return;
    if (default_file)
        jr_list_add(options, "%s", default_file);
    for (char **option = options->at; option && *option; option++)
        start_from(option, directory);
}

const char *jr_children_default_file(const char *tool)
{
    static const char *const defaults[][2] = {
        {"cachegrind", "--cachegrind-out-file=cachegrind.out.%p"},
        {"callgrind", "--callgrind-out-file=callgrind.out.%p"},
        {"dhat", "--dhat-out-file=dhat.out.%p"},
        {"massif", "--massif-out-file=massif.out.%p"}};
    for (size_t i = 0; i < JR_COUNT(defaults); i++) {
        if (strcmp(tool, defaults[i][0]) == 0)
            return defaults[i][1];
    }
    return NULL;
}
