/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The stacks of a trace that is being played. */
#include "jitreg/trace/playing/stacks.h"

static void *fail(JrStacks *stacks, JrReadStatus status)
{
    stacks->status = status;
    return NULL;
}

static void tell(JrStacks *stacks, const JrPlayedStack *stack, JrEvent event)
{
    event.track = &stack->track;
    event.depth = stack->depth;
    event.time = stacks->now;
    jr_sink_event(&stacks->sink, &event);
}

void jr_stacks_tell(JrStacks *stacks, JrEvent event)
{
    tell(stacks, stacks->current, event);
}

/* Tells that a wait or a suspension begins or ends, if the stack is in one. */
static void tell_pause(JrStacks *stacks, const JrPlayedStack *stack, bool begins)
{
    JrEvent event = {.since = stack->since};
    if (stack->state == JR_STACK_WAITING)
        event.kind = begins ? JR_EVENT_WAIT : JR_EVENT_WAKE;
    else if (stack->state == JR_STACK_SUSPENDED)
        event.kind = begins ? JR_EVENT_SUSPEND : JR_EVENT_RESUME;
    else
        return;
    event.reason = stack->wait_reason;
    event.number = stack->wait_number;
    tell(stacks, stack, event);
}

static void catch_up(const JrStacks *stacks, JrPlayedStack *stack)
{
    uint64_t passed = stacks->now - stack->since;
    stack->stopped += stack->state == JR_STACK_RUNNING ? 0 : passed;
    stack->waited += stack->state == JR_STACK_WAITING ? passed : 0;
    stack->since = stacks->now;
}

static void set_state(JrStacks *stacks, JrPlayedStack *stack, JrStackState state)
{
    tell_pause(stacks, stack, false);
    catch_up(stacks, stack);
    stack->state = state;
    tell_pause(stacks, stack, true);
    if (state != JR_STACK_IDLE && !stack->listed) {
        stack->listed = true;
        stack->next_listed = NULL;
        *(stacks->listed ? &stacks->last_listed->next_listed : &stacks->listed) = stack;
        stacks->last_listed = stack;
    }
}

static void end_stack(JrStacks *stacks, JrPlayedStack *stack)
{
    set_state(stacks, stack, JR_STACK_IDLE);
    while (stack->depth)
        jr_stack_pop(stack, stacks->now, &stacks->sink, JR_CALL_CUT, NULL);
    jr_free(stacks->allocator, stack->frames);
    stack->frames = NULL;
    stack->capacity = 0;
    stack->hidden = stack->floor = 0;
}

/* A call or return shows that the stack runs, even if the file has no switch to say so. */
static JrPlayedStack *running_stack(JrStacks *stacks)
{
    if (stacks->current->state != JR_STACK_RUNNING)
        set_state(stacks, stacks->current, JR_STACK_RUNNING);
    return stacks->current;
}

void jr_stacks_enter(JrStacks *stacks, uint32_t function, uint32_t flags,
                     const struct JrValues *arguments)
{
    JrPlayedStack *stack = running_stack(stacks);
    if (stack->depth >= JR_DEPTH_MAX)
        fail(stacks, JR_READ_TOO_BIG);
    else if (!function ||
             !JR_RESERVE(stacks->allocator, stack->frames, stack->capacity, stack->depth + 1))
        fail(stacks, JR_READ_NO_MEMORY);
    else
        jr_stack_push(stack, stacks->now, &stacks->sink, function, flags, arguments);
}

void jr_stacks_exit(JrStacks *stacks, const struct JrValues *result)
{
    JrPlayedStack *stack = running_stack(stacks);
    if (stack->depth && stack->frames[stack->depth - 1].joined)
        stack->frames[stack->depth - 1].joined--;
    else if (stack->depth > stack->floor)
        jr_stack_pop(stack, stacks->now, &stacks->sink, 0, result);
    else if (stack->hidden)
        stack->floor = --stack->hidden != 0;
}

static JrPlayedStack *find_stack(JrStacks *stacks, uint64_t number)
{
    size_t index = jr_map_get(&stacks->stack_indexes, number);
    if (index)
        return stacks->by_index[index];
    index = stacks->count + (size_t)1;
    if (!jr_grow(stacks->allocator, &stacks->by_index, &stacks->by_index_capacity, index + 1,
                 sizeof(JrPlayedStack *)))
        return fail(stacks, JR_READ_NO_MEMORY);
    JrPlayedStack *stack = jr_alloc(stacks->allocator, 1, sizeof *stack);
    if (!stack || !jr_map_put(&stacks->stack_indexes, stacks->allocator, number, index)) {
        jr_free(stacks->allocator, stack);
        return fail(stacks, JR_READ_NO_MEMORY);
    }
    stack->track.index = ++stacks->count;
    return stacks->by_index[index] = stack;
}

static JrPlayedThread *find_thread(JrStacks *stacks, uint64_t number)
{
    size_t place = jr_map_get(&stacks->thread_indexes, number);
    if (!place) {
        place = stacks->thread_indexes.count + 1;
        if (!JR_RESERVE(stacks->allocator, stacks->threads, stacks->thread_capacity, place) ||
            !jr_map_put(&stacks->thread_indexes, stacks->allocator, number, place))
            return fail(stacks, JR_READ_NO_MEMORY);
    }
    return &stacks->threads[place - 1];
}

void jr_stacks_switch(JrStacks *stacks, uint64_t thread_number, uint64_t stack_number)
{
    if (thread_number > JR_THREADS_MAX || stack_number > JR_STACKS_MAX) {
        fail(stacks, JR_READ_TOO_BIG);
        return;
    }
    JrPlayedThread *thread = find_thread(stacks, thread_number);
    JrPlayedStack *stack = find_stack(stacks, stack_number);
    if (!thread || !stack)
        return;
    if (stacks->current->track.thread != thread_number)
        jr_stacks_pause(stacks, JR_PAUSE_TURN, 0);
    JrPlayedStack *left = thread->current;
    bool moves = left && left != stack;
    if (moves && left->track.thread == thread_number)
        set_state(stacks, left, left->depth ? JR_STACK_SUSPENDED : JR_STACK_IDLE);
    set_state(stacks, stack, JR_STACK_RUNNING);
    if (!thread->own)
        thread->own = stack;
    stack->track.thread = (uint32_t)thread_number;
    stack->track.fibre = stack == thread->own ? 0 : (uint32_t)stack_number;
    stacks->current = thread->current = stack;
    if (moves)
        tell(stacks, stack, (JrEvent){.kind = JR_EVENT_FIBRE});
}

void jr_stacks_pause(JrStacks *stacks, uint64_t reason, uint64_t number)
{
    JrPlayedStack *stack = stacks->current;
    if (reason == JR_PAUSE_ENDED) {
        end_stack(stacks, stack);
    } else if (stack->state == JR_STACK_RUNNING) {
        stack->wait_reason = reason;
        stack->wait_number = number;
        set_state(stacks, stack, JR_STACK_WAITING);
    }
}

void jr_stacks_drop(JrStacks *stacks, uint64_t stack)
{
    size_t index = jr_map_get(&stacks->stack_indexes, stack);
    if (index)
        end_stack(stacks, stacks->by_index[index]);
}

void jr_stacks_end_all(JrStacks *stacks)
{
    for (; stacks->listed; stacks->listed = stacks->listed->next_listed) {
        end_stack(stacks, stacks->listed);
        stacks->listed->listed = false;
    }
}

void jr_stacks_begin(JrStacks *stacks, JrSink sink)
{
    stacks->sink = sink;
    for (JrPlayedStack *stack = stacks->listed; stack; stack = stack->next_listed) {
        catch_up(stacks, stack);
        uint32_t depth = stack->depth;
        for (stack->depth = 0; stack->depth < depth;) {
            JrPlayedFrame old = stack->frames[stack->depth];
            jr_stack_push(stack, stacks->now, &stacks->sink, old.function, JR_CALL_INHERITED, NULL);
            stack->frames[stack->depth - 1].joined = old.joined;
        }
        tell_pause(stacks, stack, true);
    }
}

void jr_stacks_free(JrStacks *stacks)
{
    for (size_t i = 1; i <= stacks->count; i++) {
        jr_free(stacks->allocator, stacks->by_index[i]->frames);
        jr_free(stacks->allocator, stacks->by_index[i]);
    }
    jr_free(stacks->allocator, stacks->nowhere.frames);
    jr_free(stacks->allocator, stacks->by_index);
    jr_free(stacks->allocator, stacks->threads);
    jr_map_free(&stacks->stack_indexes, stacks->allocator);
    jr_map_free(&stacks->thread_indexes, stacks->allocator);
}
