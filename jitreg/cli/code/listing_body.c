/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns the rows of a disassembly into the lines of a page. */
#include "jitreg/cli/code/listing_body.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "jitreg/cli/code/frames.h"
#include "jitreg/cli/code/page.h"
#include "jitreg/cli/console/print.h"

enum {
    MOST_CALLEES = 5, /* of one instruction, while folding */
    DATA_SHOWN = 8,   /* bytes */
    DEEPEST_MARKS = 6,
    EMITTER_MARGIN = 38, /* the usual width of what stands before an emitter */
};

typedef struct {
    JrLister *lister;
    const JrBody *body;
    JrHeat heat;
    uint64_t base; /* what is taken from the addresses that are shown */
    JrDisassembly disassembly;
    JrPage page;
    size_t *line_of; /* by row; a folded row has the line of its fold */
    bool *is_folded;
    /* The frames whose source was shown last, outermost first. */
    JrSourceFrame shown[JR_SOURCE_FRAMES_MAX];
    size_t shown_count;
} Job;

/* "int java.util.HashMap.hash(Object)" gives "HashMap.hash", to leave room for the source. */
static char *short_name(const char *name)
{
    size_t end = strcspn(name, "(<");
    if (end == 0 || strstr(name, "operator"))
        return jr_format("%s", name);
    size_t start = end;
    for (int dots = 0; start > 0; start--)
        if ((name[start - 1] == ' ' && name[end] == '(' && start < end) ||
            (name[start - 1] == '.' && name[end] == '(' && ++dots == 2))
            break;
    return jr_format("%.*s", (int)(end - start), name + start);
}

static void add_frame(Job *job, const JrSourceFrame *frame, size_t depth)
{
    const JrFunctions *functions = job->lister->functions;
    const char *file = jr_functions_text(functions, frame->file);
    const char *name = jr_functions_text(functions, frame->name);
    const char *source = jr_sources_line(job->lister->sources, file, frame->line);
    JrPageLine line = {.may_cut = true, .style = JR_STYLE_JIT};
    line.label = frame->file && frame->line ? jr_format("%s:%" PRIu32, basename(file), frame->line)
                                            : jr_format("(no line)");
    JrFigure marks = {""};
    if (depth > DEEPEST_MARKS)
        snprintf(marks.text, sizeof marks.text, "%zu>", depth);
    else
        memset(marks.text, '>', depth);
    char *brief = short_name(name);
    line.text = !depth   ? jr_format("%s", source ? source : "")
                : source ? jr_format("%s %s: %s", marks.text, brief, source)
                         : jr_format("%s %s", marks.text, brief);
    free(brief);
    jr_page_add(&job->page, line);
}

/* Shows the frames that differ from the last ones, or the innermost again after leaving a call. */
static void add_source(Job *job, const JrInstruction *ran)
{
    JrSourceFrame frames[JR_SOURCE_FRAMES_MAX];
    size_t count =
        jr_source_frames(job->lister->code, job->lister->functions, job->body, ran, frames);
    if (!job->shown_count && count == 1 && !ran->line)
        return;
    size_t same = 0;
    while (same < MIN(count, job->shown_count) &&
           jr_equal(&job->shown[same], &frames[count - 1 - same], sizeof *frames))
        same++;
    if (same == count && count < job->shown_count)
        same--;
    for (size_t depth = same; depth < count; depth++) {
        job->shown[depth] = frames[count - 1 - depth];
        add_frame(job, &job->shown[depth], depth);
    }
    job->shown_count = count;
}

static bool is_inside(const Job *job, uint64_t address)
{
    return address >= job->body->start && address < job->body->end;
}

static const JrCodeCall *calls_of(const Job *job, const JrCodeRow *row)
{
    return row->ran && row->ran->call_count ? &job->lister->code->calls[row->ran->first_call]
                                            : NULL;
}

/* The function that stands in for the address of a direct call or jump, or 0. */
static uint32_t named_target(const Job *job, const JrCodeRow *row)
{
    const JrCodeCall *calls = calls_of(job, row);
    if (!row->has_target || (calls && row->ran->call_count > 1))
        return 0;
    if (calls)
        return calls->function;
    if (is_inside(job, row->target))
        return row->flow == JR_FLOW_CALL && row->target == job->body->start ? job->body->function
                                                                            : 0;
    return jr_target_function(&job->lister->targets, job->body, row->target);
}

/* As NASM writes them, since Capstone's "qword ptr [rax + 8]" wastes a narrow screen. */
static void shorten_operands(char *text)
{
    char *to = text;
    for (const char *at = text; *at;) {
        if (strncmp(at, " ptr ", 5) == 0) {
            at += 4;
        } else if (strncmp(at, " + ", 3) == 0 || strncmp(at, " - ", 3) == 0) {
            *to++ = at[1];
            at += 3;
        } else {
            *to++ = *at++;
        }
    }
    *to = '\0';
}

static void describe(const Job *job, const JrCodeRow *row, JrPageLine *line)
{
    const char *text = jr_row_text(&job->disassembly, row);
    uint32_t function = named_target(job, row);
    int head = row->has_target ? (int)(strrchr(text, ' ') - text) : 0;
    if (function) {
        line->text =
            jr_format("  %.*s %s", head, text, jr_brief_function(job->lister->functions, function));
        line->may_cut = true;
    } else if (row->has_target && is_inside(job, row->target)) {
        line->text = jr_format("  %.*s %" PRIx64, head, text, row->target - job->base);
    } else if (row->has_target) {
        line->text = jr_format("  %.*s 0x%" PRIx64, head, text, row->target - job->body->bias);
    } else {
        line->text = jr_format("  %s", text);
        shorten_operands(line->text);
    }
}

static char *hex_bytes(const JrCodeRow *row)
{
    char text[3 * DATA_SHOWN + 1] = "";
    for (size_t i = 0; i < MIN(row->size, DATA_SHOWN); i++)
        snprintf(text + 3 * i, 4, " %02x", row->bytes[i]);
    return jr_format("%s%s", text + (row->size != 0), row->size > DATA_SHOWN ? " .." : "");
}

/* Whether the instruction always went to one function, whose name then needs no count. */
static bool has_sole_callee(const Job *job, const JrCodeRow *row)
{
    const JrCodeCall *calls = calls_of(job, row);
    return calls && row->ran->call_count == 1 && calls->count == row->ran->count;
}

static char *note_on_branch(const JrInstruction *ran)
{
    if (!ran->taken || ran->taken == ran->count)
        return jr_format("%s taken", ran->taken ? "always" : "never");
    JrFigure share = jr_share(ran->taken, ran->count);
    return jr_format("taken %s (%s)", jr_count(ran->taken).text,
                     strcmp(share.text, "100.0%") == 0 ? ">99.9%" : share.text);
}

static char *note_on(const Job *job, const JrCodeRow *row)
{
    const JrInstruction *ran = row->ran;
    if (strcmp(jr_row_text(&job->disassembly, row), "(unknown)") == 0)
        return hex_bytes(row);
    if (ran && (ran->flags & JR_INSTRUCTION_BRANCH))
        return note_on_branch(ran);
    if (!row->has_target && has_sole_callee(job, row))
        return jr_format("-> %s",
                         jr_brief_function(job->lister->functions, calls_of(job, row)->function));
    return NULL;
}

static void add_callees(Job *job, const JrCodeRow *row)
{
    const JrCodeCall *calls = calls_of(job, row);
    if (!calls || named_target(job, row) || has_sole_callee(job, row))
        return;
    uint32_t count = row->ran->call_count;
    uint32_t shown = job->lister->folds && count > MOST_CALLEES + 1 ? MOST_CALLEES : count;
    for (uint32_t i = 0; i < shown; i++) {
        char *text = jr_format("      %s -> %s", jr_count(calls[i].count).text,
                               jr_brief_function(job->lister->functions, calls[i].function));
        jr_page_add(&job->page, (JrPageLine){.text = text, .may_cut = true});
    }
    if (shown < count)
        jr_page_add(&job->page, (JrPageLine){.text = jr_format("      ... and %s more",
                                                               jr_count(count - shown).text)});
}

/* The first goes beside the instruction, if that has no other note. */
static void add_emitters(Job *job, const JrInstruction *ran)
{
    const JrEmitterView *view = &job->lister->emitters;
    JrEmitterPart parts[JR_INSTRUCTION_MAX];
    size_t count = jr_emitter_parts(view, ran, parts);
    for (size_t i = 0; i < count; i++) {
        JrFigure bytes = {""};
        unsigned first = parts[i].offset;
        if (i && parts[i].size > 1)
            snprintf(bytes.text, sizeof bytes.text, "bytes %u-%u ", first,
                     first + parts[i].size - 1);
        else if (i)
            snprintf(bytes.text, sizeof bytes.text, "byte %u ", first);
        size_t used = MIN(EMITTER_MARGIN + strlen(bytes.text), job->lister->width);
        char *label = jr_emitter_label(view, parts[i].frame, i ? parts[0].frame : 0,
                                       job->lister->width - used);
        JrPageLine *own = &job->page.lines[job->page.count - 1];
        if (!i && !own->note)
            own->note = jr_format("by %s", label);
        else
            jr_page_add(
                &job->page,
                (JrPageLine){.text = jr_format("    %sby %s", bytes.text, label), .may_cut = true});
        free(label);
    }
}

static void add_row(Job *job, size_t index)
{
    const JrCodeRow *row = &job->disassembly.rows[index];
    JrPageLine line = {.has_address = true, .address = row->address - job->base};
    line.has_count = row->kind == JR_ROW_INSTRUCTION;
    line.count = jr_row_count(row);
    line.is_hot = line.count >= job->heat.hot;
    line.style = line.is_hot ? JR_STYLE_WORSE : row->ran ? JR_STYLE_PLAIN : JR_STYLE_FAINT;
    if (row->kind == JR_ROW_INSTRUCTION) {
        describe(job, row, &line);
        line.note = note_on(job, row);
    } else if (row->kind == JR_ROW_DATA) {
        line.text = jr_format("  %s of data", jr_count_of(row->size, "byte").text);
        line.note = hex_bytes(row);
    } else {
        line.text = jr_format("  %s that never ran", jr_count_of(row->size, "byte").text);
    }
    if (row->ran)
        add_source(job, row->ran);
    if (row->is_patch)
        jr_page_add(&job->page, (JrPageLine){.text = jr_format("  ... was patched to:"),
                                             .style = JR_STYLE_FAINT});
    job->line_of[index] = job->page.count;
    jr_page_add(&job->page, line);
    if (row->ran)
        add_emitters(job, row->ran);
    add_callees(job, row);
}

static void add_fold(Job *job, size_t first, size_t count)
{
    const JrCodeRow *rows = job->disassembly.rows;
    JrPageLine line = {.has_count = true, .has_address = true, .style = JR_STYLE_FAINT};
    line.address = rows[first].address - job->base;
    size_t instructions = 0;
    for (size_t i = first; i < first + count; i++) {
        line.count += jr_row_count(&rows[i]);
        instructions += rows[i].kind == JR_ROW_INSTRUCTION;
        job->line_of[i] = job->page.count;
        job->is_folded[i] = true;
    }
    line.text =
        line.count
            ? jr_format("  ... %s", jr_count_of(instructions, "cold instruction").text)
            : jr_format("  ... %s that never ran", jr_count_of(instructions, "instruction").text);
    jr_page_add(&job->page, line);
    job->shown_count = 0;
}

/* Only jumps that were taken get an arrow: optimised code is full of checks that never fail. */
static void add_arrows(Job *job)
{
    for (size_t i = 0; i < job->disassembly.count; i++) {
        const JrCodeRow *row = &job->disassembly.rows[i];
        if (!row->ran || !row->has_target || row->flow == JR_FLOW_CALL || job->is_folded[i])
            continue;
        size_t to = jr_row_at(&job->disassembly, row->target);
        uint64_t taken = row->flow == JR_FLOW_JUMP ? row->ran->count : row->ran->taken;
        if (taken && to < job->disassembly.count)
            jr_page_add_arrow(&job->page, (JrArrow){job->line_of[i], job->line_of[to], taken});
    }
}

void jr_listing_print_body(JrLister *lister, const JrBody *body, JrHeat heat, uint64_t whole)
{
    bool is_generated = jr_body_is_generated(lister->functions, body);
    Job job = {.lister = lister, .body = body, .heat = heat};
    job.base = is_generated ? body->start : body->bias;
    job.page = (JrPage){.width = lister->width, .whole = whole};
    job.page.address_title = is_generated ? "Offset" : "Address";
    job.disassembly = jr_disassemble(lister->disassembler, body, jr_code_bytes(lister->code, body));
    size_t rows = job.disassembly.count;
    job.line_of = jr_alloc(&jr_heap, rows + 1, sizeof *job.line_of);
    job.is_folded = jr_alloc(&jr_heap, rows + 1, sizeof *job.is_folded);
    for (size_t row = 0, folded = 0; row < rows; row += MAX(folded, 1)) {
        folded = lister->folds ? jr_heat_fold(heat, &job.disassembly, row) : 0;
        if (folded)
            add_fold(&job, row, folded);
        else
            add_row(&job, row);
    }
    add_arrows(&job);
    jr_page_print(&job.page);
    free(job.line_of);
    free(job.is_folded);
    jr_disassembly_free(&job.disassembly);
}
