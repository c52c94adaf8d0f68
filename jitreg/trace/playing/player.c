/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The second pass over a trace, which turns its operations into well-nested calls. */
#include "jitreg/trace/playing/player.h"

#include "jitreg/base/text.h"
#include "jitreg/trace/playing/packed.h"
#include "jitreg/trace/playing/sums.h"
#include "jitreg/trace/values.h"

enum {
    CONTINUED = JR_CALL_INHERITED | JR_CALL_CONTINUED
};

typedef struct {
    JrTrace *trace;
    JrPlayOptions options;
    JrSink sink; /* `stacks` gets it when the range begins */
    JrStacks stacks;
    JrSums sums;
    JrPlayed played;
    uint64_t quiet_until; /* up to this time the clock crosses no edge of the range */
    uint64_t gaps;
    bool in_range;
    bool continues;      /* a CONTINUE waits for its inherited frame */
    JrValues *values;    /* of the next entry or exit; NULL until the trace has any */
    uint64_t values_are; /* JR_RECORD_ARGUMENT or _RESULT once they are whole; otherwise 0 */
    char text[4 * JR_TEXT_MAX + 1];
} Player;

static bool goes_on(const Player *player)
{
    return player->stacks.status == JR_READ_OK && !player->played.stopped_early;
}

static void advance(Player *player, uint64_t step)
{
    JrStacks *stacks = &player->stacks;
    uint64_t time = step < JR_TIME_MAX - stacks->now ? stacks->now + step : JR_TIME_MAX;
    if (!player->in_range && time >= player->options.from) {
        player->in_range = true;
        player->quiet_until = player->options.to;
        stacks->now = player->options.from;
        jr_stacks_begin(stacks, player->sink);
    }
    player->played.stopped_early |= time > player->options.to;
    stacks->now = player->played.stopped_early ? player->options.to : time;
}

static bool is_running(const Player *player, uint32_t function)
{
    const JrPlayedStack *stack = player->stacks.current;
    return stack->depth && jr_functions_are_one(player->trace->functions,
                                                stack->frames[stack->depth - 1].function, function);
}

static const JrValues *values_if(const Player *player, JrRecordKind kind)
{
    return player->values_are == kind ? player->values : NULL;
}

static void forget_values(Player *player)
{
    player->values_are = 0;
    if (player->values)
        player->values->count = 0;
}

static void play_value(Player *player, uint64_t kind, JrCursor *fields)
{
    if (!player->values)
        player->values = jr_alloc(player->stacks.allocator, 1, jr_values_size(JR_ARGUMENTS_MAX));
    if (!player->values)
        player->stacks.status = JR_READ_NO_MEMORY;
    else if (jr_values_add(player->values, fields) &&
             (kind == JR_RECORD_ARGUMENT || player->values->count == 1))
        player->values_are = kind;
    else
        player->values_are = 0;
}

static void enter(Player *player, uint64_t id, uint32_t flags)
{
    JrPlayedStack *stack = player->stacks.current;
    uint32_t function = jr_trace_function(player->trace, id);
    uint64_t arrival = jr_map_get(&player->trace->arrivals, id);
    bool is_nested = arrival & JR_ARRIVAL_NESTED;
    player->played.has_calls = true;
    if (is_nested && (arrival & JR_ARRIVAL_INSIDE) && !flags)
        flags = CONTINUED;
    if (is_nested && is_running(player, function))
        stack->frames[stack->depth - 1].joined++;
    else
        jr_stacks_enter(&player->stacks, function, flags,
                        flags ? NULL : values_if(player, JR_RECORD_ARGUMENT));
}

static void jump(Player *player, uint64_t id)
{
    if (is_running(player, jr_trace_function(player->trace, id)))
        return;
    jr_stacks_exit(&player->stacks, NULL);
    enter(player, id, jr_map_get(&player->trace->arrivals, id) & JR_ARRIVAL_INSIDE ? CONTINUED : 0);
}

static void play_key(Player *player, JrCursor *fields)
{
    JrPlayedStack *stack = player->stacks.current;
    bool lost = stack->gaps != player->gaps && stack->depth == 0;
    stack->gaps = player->gaps;
    if (!lost)
        return;
    uint64_t depth = jr_decode_number(fields);
    uint64_t count = jr_decode_number(fields);
    if (count > depth || count > JR_KEY_FRAMES_MAX)
        count = 0;
    if (depth > count) {
        JrFunctions *functions = player->trace->functions;
        jr_stacks_enter(&player->stacks, jr_functions_add_marker(functions, "unknown frames", NULL),
                        JR_CALL_INHERITED, NULL);
        stack->hidden = depth - count - 1;
        stack->floor = stack->hidden != 0;
    }
    while (count--)
        enter(player, jr_decode_number(fields), JR_CALL_INHERITED);
}

static void tell_with_text(Player *player, JrEvent event, JrCursor *fields)
{
    size_t size = 0;
    const char *text = jr_decode_text(fields, &size);
    jr_text_escape(player->text, text, size);
    event.text = player->text;
    jr_stacks_tell(&player->stacks, event);
}

static void play_code(Player *player, JrCursor *fields)
{
    JrEvent event = {.kind = JR_EVENT_CODE, .reason = jr_decode_number(fields)};
    event.address = jr_decode_number(fields);
    event.number = jr_decode_number(fields);
    event.old_address = jr_decode_number(fields);
    if (event.reason <= JR_CODE_MOVED)
        tell_with_text(player, event, fields);
}

static void play_charge(Player *player, JrCursor *fields)
{
    const JrTrace *trace = player->trace;
    JrEvent event = {.kind = JR_EVENT_CHARGE, .reason = jr_decode_number(fields)};
    event.number = jr_decode_number(fields);
    event.text =
        jr_functions_text(trace->functions, (uint32_t)jr_map_get(&trace->counters, event.reason));
    jr_stacks_tell(&player->stacks, event);
}

static void play_sum(Player *player, uint64_t kind, JrCursor *fields)
{
    player->played.has_calls = true;
    if (!player->in_range)
        return;
    if (kind == JR_RECORD_COST) {
        player->stacks.status = jr_sums_add_cost(&player->sums, fields);
        return;
    }
    JrPlayedTrack track = {0};
    JrEvent event = {.kind = JR_EVENT_SAMPLE, .track = &track, .time = player->stacks.now};
    player->stacks.status = jr_sums_add_sample(&player->sums, fields, &track.thread, &event.number);
    jr_sink_event(&player->sink, &event);
}

static void play_record(Player *player, uint64_t kind, JrCursor *fields)
{
    JrPlayedStack *stack = player->stacks.current;
    switch (kind) {
    case JR_RECORD_KEY:
        play_key(player, fields);
        break;
    case JR_RECORD_MARK:
        tell_with_text(player, (JrEvent){.kind = JR_EVENT_MARK}, fields);
        break;
    case JR_RECORD_CODE:
        play_code(player, fields);
        break;
    case JR_RECORD_START:
        player->played.starts++;
        jr_stacks_tell(&player->stacks, (JrEvent){.kind = JR_EVENT_START});
        break;
    case JR_RECORD_STOP:
        jr_stacks_end_all(&player->stacks);
        jr_stacks_tell(&player->stacks, (JrEvent){.kind = JR_EVENT_STOP});
        break;
    case JR_RECORD_DROP:
        jr_stacks_drop(&player->stacks, jr_decode_number(fields));
        break;
    case JR_RECORD_CONTINUE:
        player->continues = true;
        break;
    case JR_RECORD_CUT:
        if (stack->depth > stack->floor)
            stack->frames[stack->depth - 1].flags |= JR_CALL_CUT;
        break;
    case JR_RECORD_CHARGE:
        if (player->options.tells_charges && jr_trace_has_timeline(player->trace))
            play_charge(player, fields);
        break;
    case JR_RECORD_ARGUMENT:
    case JR_RECORD_RESULT:
        play_value(player, kind, fields);
        break;
    case JR_RECORD_COST:
    case JR_RECORD_SAMPLE:
        play_sum(player, kind, fields);
        break;
    default:
        break;
    }
}

static void play_operation(Player *player, JrOperation *operation)
{
    switch (operation->kind) {
    case JR_OP_ENTER:
        enter(player, operation->first, 0);
        break;
    case JR_OP_INHERIT:
        enter(player, operation->first, player->continues ? CONTINUED : JR_CALL_INHERITED);
        player->continues = false;
        break;
    case JR_OP_EXIT:
        jr_stacks_exit(&player->stacks, values_if(player, JR_RECORD_RESULT));
        break;
    case JR_OP_JUMP:
        jump(player, operation->first);
        break;
    case JR_OP_SWITCH:
        jr_stacks_switch(&player->stacks, operation->first, operation->second);
        break;
    case JR_OP_PAUSE:
        jr_stacks_pause(&player->stacks, operation->first, operation->second);
        break;
    case JR_OP_RECORD:
        play_record(player, operation->first, &operation->fields);
        break;
    default:
        break;
    }
    /* A chunk may end between values and their call, and the next begins with a switch. */
    if (operation->kind != JR_OP_RECORD && operation->kind != JR_OP_SWITCH &&
        operation->kind != JR_OP_STEP)
        forget_values(player);
}

static void play_packed(Player *player, JrCursor *cursor)
{
    JrStacks *stacks = &player->stacks;
    JrPlayedStack *stack = stacks->current;
    if (stack->state != JR_STACK_RUNNING || jr_cursor_left(cursor) < sizeof(uint64_t) ||
        player->values_are)
        return;
    JrPackedSpan span = {.at = cursor->bytes + cursor->offset,
                         .last = cursor->bytes + cursor->size - sizeof(uint64_t),
                         .now = stacks->now,
                         .until = player->quiet_until,
                         .stack = stack,
                         .ids = player->trace->small_ids,
                         .id_count = player->trace->small_id_count};
    if (player->in_range && player->options.play_packed)
        player->options.play_packed(player->sink.context, &span);
    else
        jr_play_packed(&span, stacks->sink);
    stacks->now = span.now;
    cursor->offset = (size_t)(span.at - cursor->bytes);
}

static void lose_place(Player *player)
{
    player->gaps++;
    player->continues = false;
    forget_values(player);
    jr_stacks_end_all(&player->stacks);
    jr_stacks_tell(&player->stacks, (JrEvent){.kind = JR_EVENT_GAP});
    player->stacks.current = &player->stacks.nowhere;
}

static void play_chunk(Player *player, JrChunk *chunk)
{
    if (chunk->after_gap)
        lose_place(player);
    advance(player, chunk->time > player->stacks.now ? chunk->time - player->stacks.now : 0);
    while (goes_on(player)) {
        JrOperation operation;
        play_packed(player, &chunk->operations);
        if (!jr_decode_operation(&chunk->operations, &operation)) {
            if (jr_scanner_check_rest(player->trace->scanner, chunk))
                lose_place(player);
            return;
        }
        advance(player, operation.step);
        if (goes_on(player))
            play_operation(player, &operation);
    }
}

JrReadStatus jr_play(JrTrace *trace, JrPlayOptions options, JrSink sink, JrPlayed *played)
{
    const JrAllocator *allocator = trace->functions->allocator;
    *played = (JrPlayed){0};
    Player *player = jr_alloc(allocator, 1, sizeof *player);
    if (!player)
        return JR_READ_NO_MEMORY;
    player->trace = trace;
    player->options = options;
    player->sink = sink;
    player->quiet_until = options.from ? options.from - 1 : 0;
    player->stacks.allocator = allocator;
    player->stacks.current = &player->stacks.nowhere;
    player->sums = (JrSums){.trace = trace, .split_lines = options.split_lines};
    player->sums.tree.allocator = allocator;

    JrChunk chunk;
    jr_scanner_start(trace->scanner, trace->source, trace->header.header_size);
    /* Chunks past the range are still checked, so that "complete" keeps its meaning. */
    while (player->stacks.status == JR_READ_OK && jr_scanner_next(trace->scanner, &chunk))
        if (goes_on(player))
            play_chunk(player, &chunk);
    jr_stacks_end_all(&player->stacks);
    jr_sums_play(&player->sums, &sink, player->stacks.count + 1);

    trace->damage = trace->scanner->damage;
    *played = player->played;
    played->end_time = player->stacks.now;
    JrReadStatus status = trace->functions->failed ? JR_READ_NO_MEMORY : player->stacks.status;
    jr_sums_free(&player->sums);
    jr_stacks_free(&player->stacks);
    jr_free(allocator, player->values);
    jr_free(allocator, player);
    JrReadStatus scanned = jr_scanner_status(trace->scanner);
    return scanned != JR_READ_OK ? scanned : status;
}
