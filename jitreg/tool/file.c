/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The trace file as a whole: its name, its opening notes and its ending. */
#include "jitreg/tool/file.h"

#include "pub_tool_vki.h"

#include "pub_tool_clientstate.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"
#include "pub_tool_xarray.h"
#include "valgrind.h"

#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/clock.h"
#include "jitreg/tool/functions.h"
#include "jitreg/tool/io.h"
#include "jitreg/tool/lanes.h"
#include "jitreg/tool/options.h"
#include "jitreg/tool/output.h"
#include "jitreg/tool/thread_names.h"

JrEncoder file_encoder;

static XArray *new_text(void)
{
    return VG_(newXA)(VG_(malloc), "jitreg.text", VG_(free), sizeof(HChar));
}

static const HChar *end_text(XArray *text)
{
    VG_(addBytesToXA)(text, "", 1);
    return VG_(indexXA)(text, 0);
}

/* Quotes the word as a shell would need it. */
static void add_word(XArray *text, const HChar *word)
{
    static const HChar safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+=/.,:@%";
    Bool is_plain = word[0] && !word[VG_(strspn)(word, safe)];
    VG_(xaprintf)(text, "%s%s", VG_(sizeXA)(text) ? " " : "", is_plain ? "" : "'");
    for (const HChar *c = functions_escape(word); *c; c++)
        VG_(addBytesToXA)(text, *c == '\'' ? "'\\''" : c, *c == '\'' ? 4 : 1);
    VG_(xaprintf)(text, "%s", is_plain ? "" : "'");
}

void file_note(const JrFields *fields)
{
    jr_encode_record(&file_encoder, 0, fields);
}

void file_info(const HChar *key, const HChar *value)
{
    file_note(&(JrFields){JR_RECORD_INFO, 0, {0}, {key, value}});
}

static void note_words(const HChar *key, const HChar *first, const XArray *words)
{
    XArray *text = new_text();
    if (first)
        add_word(text, first);
    for (Word i = 0; i < VG_(sizeXA)(words); i++) {
        const HChar *word = *(const HChar **)VG_(indexXA)(words, i);
        if (first || !VG_STREQN(sizeof OPTION_HANDOVER - 1, word, OPTION_HANDOVER))
            add_word(text, word);
    }
    file_info(key, end_text(text));
    VG_(deleteXA)(text);
}

static void note_sources(void)
{
    XArray *text = new_text();
    for (JitSource source = 0; source < JitSourceCount; source++) {
        ULong entries = VG_(jit_source_entries)(source);
        const HChar *comma = VG_(sizeXA)(text) ? ", " : "";
        if (entries)
            VG_(xaprintf)(text, "%s%s %llu", comma, VG_(jit_source_name)(source), entries);
    }
    if (VG_(sizeXA)(text))
        file_info("sources", end_text(text));
    VG_(deleteXA)(text);
}

static void describe_process(void)
{
    HChar valgrind[16];
    VG_(sprintf)(valgrind, "%d.%d", __VALGRIND_MAJOR__, __VALGRIND_MINOR__);
    HChar parent[16];
    VG_(sprintf)(parent, "%d", VG_(getppid)());
    note_words("command", VG_(args_the_exename), VG_(args_for_client));
    note_words("options", NULL, VG_(args_for_valgrind));
    file_info("jitreg", PACKAGE_VERSION);
    file_info("valgrind", valgrind);
    file_info("parent", parent);
    functions_write_all();
    thread_names_write_all();
}

static Bool succeeded(const HChar *path, Int error)
{
    if (error)
        VG_(umsg)("Error: cannot write to %s: %s.\n", functions_escape(path), io_error_text(error));
    return !error;
}

Bool file_can_write(const HChar *path)
{
    return succeeded(path, io_probe(path));
}

Bool file_open(const FilePosition *position, Bool describe, FrameLister *list_frames)
{
    JrFileHeader header = {.mode = (uint8_t)options.mode,
                           .clock = (uint8_t)options.clock,
                           .machine = ARCH_ELF_MACHINE,
                           .start_time = clock_start_time(),
                           .pid = (uint32_t)VG_(getpid)()};
    jr_file_header_seal(&header);
    Int error = output_open(position->path, position->size ? NULL : &header, position->size);
    if (!succeeded(position->path, error))
        return False;
    jr_encoder_open(&file_encoder, &(JrEncoderHooks){output_exchange, list_frames, NULL},
                    position->sequence, position->time);
    if (describe)
        describe_process();
    if (describe && position->size) {
        /* The frames of the program that called exec end here. */
        file_event(0, &(JrFields){.kind = JR_RECORD_STOP});
        file_event(0, &(JrFields){.kind = JR_RECORD_START});
    }
    return True;
}

Bool file_begin(FilePosition *position)
{
    return file_open(position, True, lanes_list_frames);
}

void file_resume(FilePosition *position)
{
    Bool was_full = file_encoder.notes_only;
    if (file_open(position, False, lanes_list_frames))
        file_encoder.notes_only |= was_full;
}

void file_event(ULong time, const JrFields *fields)
{
    jr_encode_record(&file_encoder, time, fields);
}

Bool file_is_full(void)
{
    return !file_encoder.chunk || file_encoder.notes_only;
}

void file_close(FilePosition *position, JrEnd reason, ULong detail)
{
    note_sources();
    /* The record may start the very chunk in which a limit ends the file. */
    if (!file_encoder.notes_only)
        jr_encode_record(&file_encoder, clock_now(),
                         &(JrFields){JR_RECORD_END, 2, {reason, detail}, {NULL}});
    file_set_aside(position);
}

void file_set_aside(FilePosition *position)
{
    jr_encoder_close(&file_encoder);
    position->size = output_close();
    position->sequence = file_encoder.sequence;
    position->time = file_encoder.time;
}

void file_disown(void)
{
    output_disown();
    file_encoder = (JrEncoder){0};
}

const HChar *file_shown_path(const HChar *path)
{
    static XArray *text;
    const HChar *directory = VG_(get_startup_wd)();
    SizeT length = directory ? VG_(strlen)(directory) : 0;
    if (length && VG_STREQN(length, path, directory) && path[length] == '/' &&
        path[length + 1] != '-')
        path += length + 1;
    if (text)
        VG_(deleteXA)(text);
    text = new_text();
    add_word(text, path);
    return end_text(text);
}

void file_announce(const FilePosition *position, const HChar *what)
{
    if (VG_(clo_verbosity) == 0 || !what || !position->size)
        return;
    const HChar *path = file_shown_path(position->path);
    VG_(umsg)("Wrote %s to %s (%'llu bytes).\n", what, path, position->size);
    VG_(umsg)("Read it with: jitreg report %s\n", path);
}
