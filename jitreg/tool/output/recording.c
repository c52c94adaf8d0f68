/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A recording: its opening facts and its ending. */
#include "jitreg/tool/output/recording.h"

#include "pub_tool_vki.h"

#include "pub_tool_clientstate.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"
#include "valgrind.h"

#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/clock.h"
#include "jitreg/tool/options.h"
#include "jitreg/tool/output/quote.h"

JrEncoder recording_encoder;

static Recording *current;
static const HChar *(*what_is_missing)(void);

void recording_fact(const JrFields *fields)
{
    jr_encode_record(&recording_encoder, 0, fields);
}

void recording_info(const HChar *key, const HChar *value)
{
    recording_fact(&(JrFields){JR_RECORD_INFO, 0, {0}, {key, value}});
}

void recording_event(ULong time, const JrFields *fields)
{
    jr_encode_record(&recording_encoder, time, fields);
}

Bool recording_is_full(void)
{
    return !recording_encoder.chunk || recording_encoder.facts_only;
}

static XArray *new_text(void)
{
    return VG_(newXA)(VG_(malloc), "jitreg.text", VG_(free), sizeof(HChar));
}

/* Frees the text. */
static void note_text(const HChar *key, XArray *text)
{
    VG_(addBytesToXA)(text, "", 1);
    if (VG_(sizeXA)(text) > 1)
        recording_info(key, VG_(indexXA)(text, 0));
    VG_(deleteXA)(text);
}

/* The options by which one program of a run talks to the next. They differ from run to run. */
static Bool is_internal(const HChar *option)
{
    static const HChar *const starts[] = {OPTION_HANDOVER, "--jitreg-repeatable=",
                                          "--jit-launcher=", "--jit-setup=", "--jit-remove="};
    for (SizeT i = 0; i < sizeof starts / sizeof *starts; i++) {
        if (VG_STREQN(VG_(strlen)(starts[i]), option, starts[i]))
            return True;
    }
    return False;
}

static void note_words(const HChar *key, const HChar *first, const XArray *words)
{
    XArray *text = new_text();
    if (first)
        VG_(xaprintf)(text, "%s", quote_word(first));
    for (Word i = 0; i < VG_(sizeXA)(words); i++) {
        const HChar *word = *(const HChar **)VG_(indexXA)(words, i);
        if (first || !is_internal(word))
            VG_(xaprintf)(text, "%s%s", VG_(sizeXA)(text) ? " " : "", quote_word(word));
    }
    note_text(key, text);
}

static void note_sources(void)
{
    XArray *text = new_text();
    for (JitSource source = 0; source < VG_(jit_source_count)(); source++) {
        ULong entries = VG_(jit_source_entries)(source);
        const HChar *comma = VG_(sizeXA)(text) ? ", " : "";
        if (entries)
            VG_(xaprintf)(text, "%s%s %llu", comma, VG_(jit_source_name)(source), entries);
    }
    note_text("sources", text);
}

static void describe_process(void)
{
    HChar valgrind[16];
    VG_(sprintf)(valgrind, "%d.%d", __VALGRIND_MAJOR__, __VALGRIND_MINOR__);
    HChar parent[16];
    VG_(sprintf)(parent, "%d", VG_(getppid)());
    note_words("command", VG_(args_the_exename), VG_(args_for_client));
    note_words("options", NULL, VG_(args_for_valgrind));
    if (options.repeatable)
        recording_info("repeatable", options.repeatable);
    recording_info("jitreg", PACKAGE_VERSION);
    recording_info("valgrind", valgrind);
    recording_info("parent", parent);
}

static Bool write_header(Recording *recording)
{
    JrFileHeader header = {.mode = (uint8_t)options.mode,
                           .clock = (uint8_t)options.clock,
                           .machine = ARCH_ELF_MACHINE,
                           .start_time = clock_start_time(),
                           .pid = (uint32_t)VG_(getpid)()};
    jr_file_header_seal(&header);
    Int error = file_write(&recording->file, &header, sizeof header, 0);
    file_succeeded(&recording->file, error);
    recording->position.chunks =
        error ? (Chunks){.state = CHUNKS_FAILED} : (Chunks){.end = sizeof header};
    return !error;
}

void recording_resume(Recording *recording, FrameLister *list_frames, Bool survives_kill)
{
    RecordingPosition *position = &recording->position;
    Bool has_stopped = position->chunks.state != CHUNKS_WHOLE;
    current = recording;
    chunks_begin(&recording->file, &position->chunks, survives_kill);
    jr_encoder_open(&recording_encoder, &(JrEncoderHooks){chunks_exchange, list_frames, NULL},
                    position->sequence, position->time);
    recording_encoder.facts_only |= has_stopped;
}

Bool recording_begin(Recording *recording, FrameLister *list_frames, Bool survives_kill)
{
    const Chunks *chunks = &recording->position.chunks;
    Bool follows_exec = chunks->end || chunks->state != CHUNKS_WHOLE;
    if (!recording->file.is_open || (!follows_exec && !write_header(recording)))
        return False;
    recording_resume(recording, list_frames, survives_kill);
    if (follows_exec) {
        /* This ends the frames of the program that called exec, and withdraws its ending. */
        recording_event(0, &(JrFields){.kind = JR_RECORD_STOP});
        recording_event(0, &(JrFields){.kind = JR_RECORD_START});
    }
    describe_process();
    return True;
}

void recording_ask_what_is_missing(const HChar *(*hook)(void))
{
    what_is_missing = hook;
}

void recording_end(JrEnd reason, ULong detail)
{
    const HChar *missing = what_is_missing ? what_is_missing() : NULL;
    if (missing)
        recording_info("missing", missing);
    if ((patterns_given & PATTERNS_OF_MARKERS) && reason != JR_END_SNAPSHOT)
        recording_info("missed-markers", patterns_missed_markers());
    note_sources();
    if (!recording_encoder.facts_only)
        recording_event(clock_now(), &(JrFields){JR_RECORD_END, 2, {reason, detail}, {NULL}});
    recording_suspend();
}

void recording_suspend(void)
{
    if (!current)
        return;
    jr_encoder_close(&recording_encoder);
    chunks_end();
    current->position.sequence = recording_encoder.sequence;
    current->position.time = recording_encoder.time;
    current = NULL;
}

void recording_rewind(Recording *recording, RecordingPosition position)
{
    Bool is_pipe = !recording->file.is_regular && !recording->file.is_device;
    if (is_pipe && recording->position.chunks.state == CHUNKS_WHOLE) {
        recording_resume(recording, NULL, False);
        recording_end(JR_END_ERROR, FILE_CANNOT_SEEK);
        recording->position.chunks.state = CHUNKS_FAILED;
        file_warn(&recording->file, FILE_CANNOT_SEEK);
    } else if (!is_pipe && recording->position.chunks.last > position.chunks.last) {
        /* Otherwise the ending went into the last chunk before `position`, and stands. */
        file_truncate(&recording->file, position.chunks.end);
        recording->position = position;
    }
}

void recording_disown(void)
{
    chunks_disown();
    recording_encoder = (JrEncoder){0};
    current = NULL;
}

void recording_hand_over(Recording *recording, Handover *handover)
{
    RecordingPosition *position = &recording->position;
    file_hand_over(&recording->file, handover);
    position->chunks.end = handover_number(handover, position->chunks.end);
    position->chunks.last = handover_number(handover, position->chunks.last);
    /* A later program has no events in a file that has stopped, and so needs no facts there. */
    Bool has_stopped = handover_number(handover, position->chunks.state) != CHUNKS_WHOLE;
    if (has_stopped && !handover->saved)
        position->chunks.state = CHUNKS_FAILED;
    position->sequence = (UInt)handover_number(handover, position->sequence);
    position->time = handover_number(handover, position->time);
}

void recording_announce(const Recording *recording, const HChar *what)
{
    ULong size = recording->position.chunks.end;
    if (VG_(clo_verbosity) == 0 || !what || !size)
        return;
    const HChar *path = quote_path(recording->file.path);
    VG_(umsg)("Wrote %s%s to %s (%'llu bytes).\n",
              recording->position.chunks.state == CHUNKS_WHOLE ? "" : "part of ", what, path, size);
    VG_(umsg)("Read it with: jitreg %s %s\n", options.mode == JR_MODE_CODE ? "annotate" : "report",
              path);
}
