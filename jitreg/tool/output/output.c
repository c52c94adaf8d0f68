/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The output of one process. */
#include "jitreg/tool/output/output.h"

#include "pub_tool_vki.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"

#include "jitreg/tool/options.h"
#include "jitreg/tool/output/descriptor.h"
#include "jitreg/tool/output/path.h"
#include "jitreg/tool/output/quote.h"

enum {
    FILES_MAX = 1 + OUTPUT_EXTRAS_MAX,
    CLOCK_OF_FILES = 5, /* CLOCK_REALTIME_COARSE */
};

static FileOption named[FILES_MAX];

#define FILES_OF(output)                                                                           \
    {                                                                                              \
        &(output)->recording.file, &(output)->extras[0], &(output)->extras[1]                      \
    }
_Static_assert(OUTPUT_EXTRAS_MAX == 2, "FILES_OF lists each file");

static UInt count(void)
{
    UInt used = 0;
    while (used < FILES_MAX && named[used].name)
        used++;
    return used;
}

void output_start(const FileOption *extras)
{
    named[0] = (FileOption){"--jitreg-out-file", options.out_file};
    for (UInt i = 0; extras && i < OUTPUT_EXTRAS_MAX; i++)
        named[1 + i] = extras[i];
    for (UInt i = 0; i < count(); i++)
        named[i].pattern = path_resolve_variables(named[i].pattern, options.handover != NULL);
    descriptor_reserve();
}

static HChar *expand(UInt index)
{
    return path_expand(named[index].name, named[index].pattern, options.directory);
}

static Bool succeeded(const File *file, Int error)
{
    if (!error && file->is_regular)
        descriptor_keep_directory(file->path);
    return file_succeeded(file, error);
}

static Bool claim_first(File *const *files, UInt index)
{
    Int error = file_claim(files[index], expand(index));
    for (UInt i = 0; error == JR_ERROR_IN_USE && i < index; i++) {
        if (VG_STREQ(files[i]->path, files[index]->path)) {
            VG_(umsg)("Error: %s and %s name the same file.\n", named[i].name, named[index].name);
            return False;
        }
    }
    return succeeded(files[index], error);
}

/* A file server's clock need not agree with ours. */
static ULong earliest_time(File *const *files)
{
    ULong earliest = ~0ULL;
    for (UInt i = 0; i < count(); i++) {
        if (files[i]->is_regular)
            earliest = VG_MIN(earliest, file_time(files[i]));
    }
    struct vki_timespec now;
    VG_(clock_gettime)(&now, CLOCK_OF_FILES);
    return earliest != ~0ULL ? earliest : (ULong)now.tv_sec * 1000000000 + (ULong)now.tv_nsec;
}

static void release_all(Output *output)
{
    File *const files[] = FILES_OF(output);
    for (UInt i = 0; i < FILES_MAX; i++)
        file_release(files[i]);
    *output = (Output){.run_start = output->run_start};
}

void output_claim(Output *output)
{
    File *const files[] = FILES_OF(output);
    UInt claimed = 0;
    while (claimed < count() && claim_first(files, claimed))
        claimed++;
    for (UInt i = 0; i < claimed; i++) {
        if (claimed == count())
            file_truncate(files[i], 0);
        else if (files[i]->is_new)
            file_remove(files[i]);
    }
    if (claimed == count())
        output->run_start = earliest_time(files);
    else
        release_all(output);
}

static Bool has_process_id(const HChar *pattern)
{
    for (const HChar *c = pattern; *c; c++) {
        if (c[0] == '%' && c[1] && *++c == 'p')
            return True;
    }
    return False;
}

static HChar *childs_path(UInt index)
{
    HChar *path = expand(index);
    if (has_process_id(named[index].pattern))
        return path;
    HChar *numbered = path_with_number(path, (ULong)VG_(getpid)());
    VG_(free)(path);
    return numbered;
}

void output_claim_for_child(Output *output)
{
    File *const files[] = FILES_OF(output);
    recording_disown();
    release_all(output);
    for (UInt i = 0; i < count(); i++) {
        if (!succeeded(files[i], file_claim_unused(files[i], childs_path(i), output->run_start))) {
            release_all(output);
            return;
        }
    }
}

void output_reclaim(Output *output)
{
    File *const files[] = FILES_OF(output);
    /* Without paths, the previous program had no files either, and has said so. */
    for (UInt i = 0; i < count() && files[i]->path; i++) {
        if (!succeeded(files[i], files[i]->is_open ? 0 : file_reopen(files[i])))
            release_all(output);
    }
}

Int output_claim_numbered(const Output *output, const File *base, ULong number, File *file)
{
    return file_claim_unused(file, path_with_number(base->path, number), output->run_start);
}

void output_announce_children(const Output *output)
{
    const File *file = &output->recording.file;
    if (VG_(clo_verbosity) == 0 || !file->is_regular)
        return;
    HChar id[16];
    SizeT size = VG_(sprintf)(id, "%d", VG_(getpid)());
    const HChar *path = quote_path(file->path);
    const HChar *last = NULL;
    for (const HChar *at = path; (at = VG_(strstr)(at, id)); at++)
        last = at;
    VG_(umsg)("Its child processes have files of their own. Compare them all with:\n");
    if (!has_process_id(named[0].pattern) || !last) {
        VG_(umsg)("  jitreg report --by=process %s %s.*\n", path, path);
        return;
    }
    HChar *start = VG_(strdup)("jitreg.path", path);
    start[last - path] = '\0';
    VG_(umsg)("  jitreg report --by=process %s%s%s\n", start, *path == '\'' ? "'*'" : "*",
              last + size);
    VG_(free)(start);
}

void output_keep_across_exec(const Output *output, Bool keep)
{
    const File *const files[] = FILES_OF(output);
    for (UInt i = 0; i < count(); i++) {
        if (files[i]->is_open)
            descriptor_keep_across_exec(files[i]->fd, keep);
    }
}

void output_hand_over(Output *output, Handover *handover)
{
    recording_hand_over(&output->recording, handover);
    for (UInt i = 0; i < OUTPUT_EXTRAS_MAX; i++)
        file_hand_over(&output->extras[i], handover);
    output->run_start = handover_number(handover, output->run_start);
    output->ids = handover_number(handover, output->ids);
    output->snapshots = handover_number(handover, output->snapshots);
}
