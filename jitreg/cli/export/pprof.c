/* SPDX-License-Identifier: GPL-2.0-or-later */
/* pprof's gzipped protocol buffer, with a sample for each calling context or, from --mode=code, for
 * each instruction. */
#define ZLIB_CONST
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#include "jitreg/cli/code/frames.h"
#include "jitreg/cli/export/formats.h"
#include "jitreg/cli/export/protobuf.h"
#include "jitreg/cli/export/viewer.h"
#include "jitreg/cli/reading/contexts.h"

/* Field numbers, by message. */
enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE = 2,
    PROFILE_MAPPING = 3,
    PROFILE_LOCATION = 4,
    PROFILE_FUNCTION = 5,
    PROFILE_STRING = 6,
    PROFILE_COMMENT = 13,

    TYPE_NAME = 1,
    TYPE_UNIT = 2,

    SAMPLE_LOCATIONS = 1,
    SAMPLE_VALUES = 2,

    MAPPING_ID = 1,
    MAPPING_START = 2,
    MAPPING_LIMIT = 3,
    MAPPING_FILE = 5,
    MAPPING_HAS_FUNCTIONS = 7,
    MAPPING_HAS_INLINED = 10, /* files and lines lie between */

    LOCATION_ID = 1,
    LOCATION_MAPPING = 2,
    LOCATION_ADDRESS = 3,
    LOCATION_LINE = 4,
    LINE_FUNCTION = 1,
    LINE_NUMBER = 2,

    FUNCTION_ID = 1,
    FUNCTION_NAME = 2,
    FUNCTION_FILE = 4,
    FUNCTION_LINE = 5,
};

enum {
    BLOCK_SIZE = 64 * 1024,
    GZIP_WINDOW_BITS = MAX_WBITS + 16,
};

typedef struct {
    JrReading *reading;
    JrBuffer out;
    z_stream gzip;
    JrMap functions; /* those that are written; for instructions, name << 32 | file to an id */
    JrMap objects;
    uint64_t locations; /* how many instructions are written */
} Pprof;

static void pack(Pprof *pprof, int flush)
{
    z_stream *gzip = &pprof->gzip;
    if (flush != Z_FINISH && pprof->out.size < BLOCK_SIZE)
        return;
    gzip->next_in = (const Bytef *)pprof->out.bytes;
    gzip->avail_in = (uInt)pprof->out.size;
    do {
        Bytef block[BLOCK_SIZE];
        gzip->next_out = block;
        gzip->avail_out = sizeof block;
        deflate(gzip, flush);
        fwrite(block, 1, sizeof block - gzip->avail_out, stdout);
    } while (gzip->avail_out == 0);
    pprof->out.size = 0;
}

/* The table of strings is that of the functions' texts, where too 0 is the empty one. */
static uint32_t string(Pprof *pprof, const char *text)
{
    return jr_functions_add_text(&pprof->reading->functions, text, strlen(text));
}

static void add_type(Pprof *pprof, const char *name, const char *unit)
{
    size_t type = jr_proto_open(&pprof->out, PROFILE_SAMPLE_TYPE);
    jr_proto_number(&pprof->out, TYPE_NAME, string(pprof, name));
    jr_proto_number(&pprof->out, TYPE_UNIT, string(pprof, unit));
    jr_proto_close(&pprof->out, type);
}

/* pprof shows the last unless told otherwise. */
static void add_types(Pprof *pprof)
{
    static const char *const names[] = {"time", "instructions", "cpu"};
    JrClock clock = pprof->reading->clock;
    const char *unit = clock == JR_CLOCK_INSTR ? "count" : "nanoseconds";
    if (!pprof->reading->sampled)
        add_type(pprof, "calls", "count");
    add_type(pprof, "waited", unit);
    add_type(pprof, names[clock], unit);
}

static void add_mapping(Pprof *pprof, uint32_t object)
{
    if (!object || jr_map_get(&pprof->objects, object))
        return;
    jr_map_put(&pprof->objects, &jr_heap, object, 1);
    size_t mapping = jr_proto_open(&pprof->out, PROFILE_MAPPING);
    jr_proto_number(&pprof->out, MAPPING_ID, object);
    jr_proto_number(&pprof->out, MAPPING_FILE, object);
    jr_proto_number(&pprof->out, MAPPING_HAS_FUNCTIONS, true);
    jr_proto_close(&pprof->out, mapping);
}

/* With no "system name" beside the name, pprof does not try to demangle and shorten it. */
static void write_function(JrBuffer *out, uint64_t id, uint32_t name, uint32_t file, uint64_t line)
{
    size_t message = jr_proto_open(out, PROFILE_FUNCTION);
    jr_proto_number(out, FUNCTION_ID, id);
    jr_proto_number(out, FUNCTION_NAME, name);
    jr_proto_number(out, FUNCTION_FILE, file);
    jr_proto_number(out, FUNCTION_LINE, line);
    jr_proto_close(out, message);
}

static void write_line(JrBuffer *out, uint64_t function, uint64_t number)
{
    size_t line = jr_proto_open(out, LOCATION_LINE);
    jr_proto_number(out, LINE_FUNCTION, function);
    jr_proto_number(out, LINE_NUMBER, number);
    jr_proto_close(out, line);
}

static void add_function(Pprof *pprof, uint32_t id)
{
    if (jr_map_get(&pprof->functions, id))
        return;
    jr_map_put(&pprof->functions, &jr_heap, id, 1);
    const JrFunction *function = &pprof->reading->functions.items[id];
    JrBuffer *out = &pprof->out;
    add_mapping(pprof, function->object);
    write_function(out, id, function->name, function->file, function->line);
    size_t message = jr_proto_open(out, PROFILE_LOCATION);
    jr_proto_number(out, LOCATION_ID, id);
    jr_proto_number(out, LOCATION_MAPPING, function->object);
    write_line(out, id, function->line);
    jr_proto_close(out, message);
}

static uint64_t own_waiting(const JrNode *nodes, uint32_t node)
{
    uint64_t waited = nodes[node].figures.waited;
    for (uint32_t child = nodes[node].first_child; child; child = nodes[child].next_sibling)
        waited -= nodes[child].figures.waited;
    return waited;
}

static bool has_sample(const JrNode *nodes, uint32_t node)
{
    return nodes[node].figures.self || nodes[node].figures.calls || own_waiting(nodes, node);
}

static void add_sample(Pprof *pprof, const JrNode *nodes, uint32_t node)
{
    JrBuffer *out = &pprof->out;
    size_t sample = jr_proto_open(out, PROFILE_SAMPLE);
    size_t list = jr_proto_open(out, SAMPLE_LOCATIONS);
    for (uint32_t frame = node; frame; frame = nodes[frame].parent)
        jr_proto_varint(out, nodes[frame].label);
    jr_proto_close(out, list);
    list = jr_proto_open(out, SAMPLE_VALUES);
    if (!pprof->reading->sampled)
        jr_proto_varint(out, nodes[node].figures.calls);
    jr_proto_varint(out, own_waiting(nodes, node));
    jr_proto_varint(out, nodes[node].figures.self);
    jr_proto_close(out, list);
    jr_proto_close(out, sample);
}

/* pprof keeps a pointer for each frame of each sample. */
static double unpacked_size(const JrTree *tree)
{
    double frames = 0;
    for (JrWalk walk = {0}; jr_tree_walk(tree, &walk);)
        if (walk.leaving && has_sample(tree->nodes, walk.node))
            frames += walk.depth;
    return frames * sizeof(void *);
}

static Pprof *start(JrReading *reading)
{
    Pprof *pprof = jr_alloc(&jr_heap, 1, sizeof *pprof);
    pprof->reading = reading;
    if (deflateInit2(&pprof->gzip, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS, MAX_MEM_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        jr_fail("out of memory");
    jr_proto_number(&pprof->out, PROFILE_COMMENT, string(pprof, reading->command));
    return pprof;
}

static void finish(Pprof *pprof)
{
    const JrFunctions *functions = &pprof->reading->functions;
    for (uint32_t text = 0; text <= functions->texts.count; text++) {
        jr_proto_text(&pprof->out, PROFILE_STRING, jr_functions_text(functions, text));
        pack(pprof, Z_NO_FLUSH);
    }
    pack(pprof, Z_FINISH);
    deflateEnd(&pprof->gzip);
    free(pprof->out.bytes);
    jr_map_free(&pprof->functions, &jr_heap);
    jr_map_free(&pprof->objects, &jr_heap);
    free(pprof);
}

void jr_export_pprof(JrReading *reading, const JrOptions *options)
{
    JrViewer viewer = {.name = "pprof, once it is unpacked,", .size_max = 1024 * JR_MIB};
    JrTree tree = jr_contexts_read(reading, options);
    jr_viewer_foresee(&viewer, unpacked_size(&tree));
    Pprof *pprof = start(reading);
    add_types(pprof);
    for (uint32_t node = 1; node <= tree.count; node++) {
        add_function(pprof, tree.nodes[node].label);
        if (has_sample(tree.nodes, node))
            add_sample(pprof, tree.nodes, node);
        pack(pprof, Z_NO_FLUSH);
        jr_progress("writing", node, tree.count);
    }
    finish(pprof);
    jr_tree_free(&tree);
}

/* One for each place at which an object was loaded. It reaches as far as it can, since only the
 * code that ran is known. */
static uint64_t add_code_mapping(Pprof *pprof, const JrBody *body)
{
    uint32_t object = pprof->reading->functions.items[body->function].object;
    uint64_t key = jr_mix(body->bias) ^ object;
    uint64_t id = jr_map_get(&pprof->objects, key);
    if (id)
        return id;
    id = pprof->objects.count + 1;
    jr_map_put(&pprof->objects, &jr_heap, key, id);
    size_t mapping = jr_proto_open(&pprof->out, PROFILE_MAPPING);
    jr_proto_number(&pprof->out, MAPPING_ID, id);
    jr_proto_number(&pprof->out, MAPPING_START, body->bias);
    jr_proto_number(&pprof->out, MAPPING_LIMIT, INT64_MAX);
    jr_proto_number(&pprof->out, MAPPING_FILE, object);
    for (unsigned field = MAPPING_HAS_FUNCTIONS; field <= MAPPING_HAS_INLINED; field++)
        jr_proto_number(&pprof->out, field, true);
    jr_proto_close(&pprof->out, mapping);
    return id;
}

static uint64_t add_source_function(Pprof *pprof, const JrSourceFrame *frame)
{
    uint64_t key = (uint64_t)frame->name << 32 | frame->file;
    uint64_t id = jr_map_get(&pprof->functions, key);
    if (!id) {
        id = pprof->functions.count + 1;
        jr_map_put(&pprof->functions, &jr_heap, key, id);
        write_function(&pprof->out, id, frame->name, frame->file, 0);
    }
    return id;
}

static void add_instruction(Pprof *pprof, const JrCode *code, const JrBody *body,
                            const JrInstruction *ran)
{
    JrBuffer *out = &pprof->out;
    JrSourceFrame frames[JR_SOURCE_FRAMES_MAX];
    uint64_t ids[JR_SOURCE_FRAMES_MAX];
    size_t count = jr_source_frames(code, &pprof->reading->functions, body, ran, frames);
    for (size_t i = 0; i < count; i++)
        ids[i] = add_source_function(pprof, &frames[i]);
    uint64_t mapping = add_code_mapping(pprof, body);

    size_t message = jr_proto_open(out, PROFILE_LOCATION);
    jr_proto_number(out, LOCATION_ID, ++pprof->locations);
    jr_proto_number(out, LOCATION_MAPPING, mapping);
    jr_proto_number(out, LOCATION_ADDRESS, ran->address);
    for (size_t i = 0; i < count; i++)
        write_line(out, ids[i], frames[i].line);
    jr_proto_close(out, message);

    message = jr_proto_open(out, PROFILE_SAMPLE);
    jr_proto_number(out, SAMPLE_LOCATIONS, pprof->locations);
    jr_proto_number(out, SAMPLE_VALUES, ran->count);
    jr_proto_close(out, message);
    pack(pprof, Z_NO_FLUSH);
}

void jr_export_code_pprof(JrReading *reading, const JrCode *code)
{
    Pprof *pprof = start(reading);
    add_type(pprof, "instructions", "count");
    for (const JrBody *body = code->bodies; body < code->bodies + code->body_count; body++)
        for (size_t i = 0; body->is_selected && i < body->instruction_count; i++)
            add_instruction(pprof, code, body, &body->instructions[i]);
    finish(pprof);
}
