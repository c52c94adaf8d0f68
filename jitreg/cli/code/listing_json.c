/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `jitreg annotate --format=json`, which docs/code.md describes. */
#include "jitreg/cli/code/listing.h"

#include <inttypes.h>
#include <stdio.h>

#include "jitreg/cli/code/disassembly.h"
#include "jitreg/cli/console/print.h"

static void print_text_field(const char *name, const char *text)
{
    printf(", \"%s\": ", name);
    if (text)
        jr_print_json(text);
    else
        fputs("null", stdout);
}

static void print_number_field(const char *name, uint64_t number, bool known)
{
    printf(known ? ", \"%s\": %" PRIu64 : ", \"%s\": null", name, number);
}

static void print_position(const JrLister *lister, uint32_t file, uint32_t line)
{
    print_text_field("file", file ? jr_functions_text(lister->functions, file) : NULL);
    print_number_field("line", line, file && line);
}

static void open_named(const char *name)
{
    fputs("{\"name\": ", stdout);
    jr_print_json(name);
}

static void open_row(const JrCodeRow *row)
{
    printf("{\"address\": \"0x%" PRIx64 "\", \"bytes\": \"", row->address);
    for (size_t i = 0; i < row->size; i++)
        printf("%02x", row->bytes[i]);
    putchar('"');
}

static void print_inlined(const JrLister *lister, uint32_t inlining)
{
    fputs(", \"inlined\": [", stdout);
    while (inlining) {
        const JrInlining *call = &lister->code->inlinings[inlining];
        open_named(jr_functions_text(lister->functions, call->name));
        print_position(lister, call->file, call->line);
        inlining = call->outer;
        fputs(inlining ? "}, " : "}", stdout);
    }
    putchar(']');
}

static void print_stack(const JrLister *lister, uint32_t frame)
{
    const char *names[JR_EMITTER_FRAMES_MAX];
    size_t count = jr_emitter_names(&lister->emitters, frame, names);
    fputs(", \"emitter\": [", stdout);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ", " : "", stdout);
        jr_print_json(names[i]);
    }
    putchar(']');
}

static void print_emitters(const JrLister *lister, const JrInstruction *ran)
{
    JrEmitterPart parts[JR_INSTRUCTION_MAX];
    size_t count = jr_emitter_parts(&lister->emitters, ran, parts);
    if (count)
        print_stack(lister, parts[0].frame);
    else
        fputs(", \"emitter\": null", stdout);
    fputs(", \"other_emitters\": [", stdout);
    for (size_t i = 1; i < count; i++) {
        printf("%s{\"offset\": %u, \"size\": %u", i > 1 ? ", " : "", parts[i].offset,
               parts[i].size);
        print_stack(lister, parts[i].frame);
        putchar('}');
    }
    putchar(']');
}

static void print_calls(const JrLister *lister, const JrInstruction *ran)
{
    fputs(", \"calls\": [", stdout);
    for (uint32_t i = 0; i < ran->call_count; i++) {
        const JrCodeCall *call = &lister->code->calls[ran->first_call + i];
        fputs(i ? ", " : "", stdout);
        open_named(jr_function_name(lister->functions, call->function));
        printf(", \"address\": \"0x%" PRIx64 "\", \"count\": %" PRIu64 ", \"jump\": %s}",
               call->address, call->count, call->is_jump ? "true" : "false");
    }
    putchar(']');
}

static void print_instruction(const JrLister *lister, const JrDisassembly *disassembly,
                              const JrCodeRow *row)
{
    const JrInstruction *ran = row->ran ? row->ran : &(const JrInstruction){0};
    open_row(row);
    print_text_field("text", jr_row_text(disassembly, row));
    print_number_field("count", ran->count, true);
    print_position(lister, ran->file, ran->line);
    print_inlined(lister, ran->inlining);
    print_emitters(lister, ran);
    printf(row->has_target ? ", \"target\": \"0x%" PRIx64 "\"" : ", \"target\": null", row->target);
    print_number_field("taken", ran->taken,
                       row->ran ? ran->flags & JR_INSTRUCTION_BRANCH : row->flow == JR_FLOW_BRANCH);
    print_calls(lister, ran);
}

static void print_rows(const JrLister *lister, const JrDisassembly *disassembly, JrRowKind kind)
{
    const char *separator = "";
    printf(",\n  \"%s\": [", kind == JR_ROW_DATA ? "data" : "instructions");
    for (const JrCodeRow *row = disassembly->rows; row < disassembly->rows + disassembly->count;
         row++) {
        if (row->kind != kind)
            continue;
        printf("%s\n   ", separator);
        if (kind == JR_ROW_DATA)
            open_row(row);
        else
            print_instruction(lister, disassembly, row);
        putchar('}');
        separator = ",";
    }
    putchar(']');
}

void jr_listing_print_json(JrLister *lister, const JrVersions *versions)
{
    const JrFunctions *functions = lister->functions;
    for (size_t i = 0; i < versions->count; i++) {
        const JrBody *body = versions->bodies[i];
        JrTier tier = jr_body_tier(functions, body);
        fputs(i ? ",\n " : "\n ", stdout);
        open_named(jr_function_name(functions, body->function));
        print_text_field("object", jr_function_object(functions, body->function));
        printf(", \"jit\": %s", jr_body_is_generated(functions, body) ? "true" : "false");
        print_number_field("version", i + 1, true);
        print_text_field("tier", jr_tier_kind_name(tier.kind));
        print_text_field("compiler", tier.compiler);
        printf(", \"start\": \"0x%" PRIx64 "\", \"end\": \"0x%" PRIx64 "\", \"bias\": \"0x%" PRIx64
               "\"",
               body->start, body->end, body->bias);
        print_number_field("self", body->self, true);
        print_number_field("calls", body->calls, true);
        JrDisassembly disassembly =
            jr_disassemble(lister->disassembler, body, jr_code_bytes(lister->code, body));
        print_rows(lister, &disassembly, JR_ROW_INSTRUCTION);
        print_rows(lister, &disassembly, JR_ROW_DATA);
        jr_disassembly_free(&disassembly);
        putchar('}');
    }
}
