/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The registry against a model with one cell for each address, on seeded random operations. */
#include "tests/unit/registry_fixture.h"

enum {
    SPACE_MAX = 12000,
    STEPS = 12000,
    STACKS = 300,
    FRAMES = 2
};

static const char *const names[] = {"a", "b", "c", "d", "e"};

typedef struct {
    uint64_t start, end;
    const char *name;
    uint32_t owner;
    size_t cells;
} Entry;

typedef struct {
    uint64_t address, offset;
    const char *name;
    bool awaits_late_name;
} Frame;

typedef struct {
    uint32_t epoch;
    Frame frames[FRAMES];
} Stack;

static struct {
    Entry entries[STEPS]; /* oldest first */
    size_t entry_count;
    Entry *cells[SPACE_MAX];
    const JitEntry *announced[SPACE_MAX]; /* what a listener would believe */
    Stack stacks[STACKS];
    size_t stack_count;
    uint64_t seed, space, longest;
    const Heap *heap;
    bool may_fail; /* an allocation was set to fail in this step */
} model;

static uint64_t pick(uint64_t bound)
{
    return fixture_random(&model.seed, bound);
}

/* The model follows only what succeeds, so a refusal must have the failed allocation as its cause.
 */
static bool succeeded(JrRegistryStatus status)
{
    if (status != JR_REGISTRY_OK) {
        assert_int_equal(status, JR_REGISTRY_NO_MEMORY);
        assert_true(model.may_fail && !model.heap->fail_in);
    }
    return status == JR_REGISTRY_OK;
}

static void listen(void *context, const JrChange *change)
{
    (void)context;
    bool retired = change->kind == JR_CHANGE_RETIRED;
    for (uint64_t at = change->start; at < change->end; at++) {
        assert_ptr_equal(model.announced[at], retired ? change->entry : NULL);
        model.announced[at] = retired ? NULL : change->entry;
    }
}

static void paint(uint64_t start, uint64_t end, Entry *entry, bool late)
{
    for (uint64_t at = start; at < end; at++) {
        if (model.cells[at])
            model.cells[at]->cells--;
        model.cells[at] = entry;
    }
    for (size_t i = 0; i < model.stack_count * FRAMES; i++) {
        Frame *frame = &model.stacks[i / FRAMES].frames[i % FRAMES];
        if (frame->address < start || frame->address >= end)
            continue;
        if (frame->awaits_late_name && late)
            *frame = (Frame){frame->address, frame->address - start, entry->name, false};
        frame->awaits_late_name = false;
    }
}

static void create(Entry entry, bool late)
{
    entry.cells = entry.end - entry.start;
    model.entries[model.entry_count] = entry;
    paint(entry.start, entry.end, &model.entries[model.entry_count++], late);
}

static void erase(Entry *entry)
{
    for (uint64_t at = entry->start; at < entry->end; at++) {
        if (model.cells[at] == entry)
            model.cells[at] = NULL;
    }
    entry->cells = 0;
}

static Entry *newest_at(uint64_t start)
{
    for (size_t i = model.entry_count; i-- > 0;) {
        if (model.entries[i].cells && model.entries[i].start == start)
            return &model.entries[i];
    }
    return NULL;
}

static void step_add(JrRegistry *registry, uint64_t start, uint64_t end)
{
    JrRegistration new = {names[pick(JR_COUNT(names))], 1, start, end,
                          JR_SOURCES_MAX - 1,           0, false};
    new.owner = (uint32_t)pick(4);
    new.late = pick(2);
    if (!succeeded(jr_registry_add(registry, &new)))
        return;
    Entry *old = model.cells[start];
    if (old && old->start == start && old->end == end && old->cells == end - start &&
        old->name == new.name)
        old->owner = new.owner ? new.owner : old->owner;
    else
        create((Entry){start, end, new.name, new.owner, 0}, new.late);
}

static void step_remove(JrRegistry *registry, uint64_t start)
{
    Entry *entry = newest_at(start);
    assert_int_equal(jr_registry_remove(registry, start),
                     entry ? JR_REGISTRY_OK : JR_REGISTRY_UNKNOWN_START);
    if (entry)
        erase(entry);
}

static void step_move(JrRegistry *registry, uint64_t from, uint64_t to)
{
    Entry *entry = newest_at(from);
    JrRegistryStatus status = jr_registry_move(registry, from, to);
    assert_int_equal(status == JR_REGISTRY_UNKNOWN_START, !entry);
    if (!entry || !succeeded(status) || from == to)
        return;
    erase(entry);
    create((Entry){to, to + entry->end - from, entry->name, entry->owner, 0}, false);
}

static void step_withdraw(JrRegistry *registry, uint64_t start, uint64_t end)
{
    uint32_t owner = 1 + (uint32_t)pick(3);
    jr_registry_withdraw(registry, owner, start, end);
    for (uint64_t at = start; at < end; at++) {
        if (model.cells[at] && model.cells[at]->owner == owner)
            erase(model.cells[at]);
    }
}

static void step_capture(Fixture *fixture)
{
    Stack *stack = &model.stacks[model.stack_count++];
    fixture->heap.fail_in = 0;
    for (size_t i = 0; i < FRAMES; i++) {
        uint64_t at = pick(model.space);
        const Entry *entry = model.cells[at];
        stack->frames[i] =
            entry ? (Frame){at, at - entry->start, entry->name, false} : (Frame){at, 0, "", true};
        assert_non_null(jr_history_watch(&fixture->registry.history, at, &stack->epoch));
    }
}

static void step(Fixture *fixture)
{
    JrRegistry *registry = &fixture->registry;
    uint64_t start = pick(model.space);
    uint64_t end = start + 1 + pick(pick(50) ? model.longest : 10 * model.longest);
    uint64_t choice = pick(100);
    if (choice < 60)
        step_add(registry, start, end);
    else if (choice < 80)
        step_remove(registry, start);
    else if (choice < 90)
        step_move(registry, start, pick(model.space));
    else if (choice < 94)
        step_withdraw(registry, start, end);
    else if (choice < 97 && model.stack_count < STACKS)
        step_capture(fixture);
    else if (succeeded(jr_registry_retire(registry, start, end)))
        paint(start, end, NULL, false);
}

static void check_name(const Fixture *fixture, uint32_t epoch, Frame expected)
{
    uint64_t offset = 0;
    assert_string_equal(fixture_name(fixture, epoch, expected.address, &offset), expected.name);
    assert_int_equal(offset, expected.offset);
}

static void check_all(const Fixture *fixture)
{
    for (uint64_t at = 0; at < model.space + 10 * model.longest; at++) {
        const Entry *entry = model.cells[at];
        const JrSlot *piece = jr_registry_piece(&fixture->registry, at);
        check_name(fixture, 0,
                   (Frame){at, entry ? at - entry->start : 0, entry ? entry->name : "", false});
        assert_ptr_equal(model.announced[at], piece ? piece->item : NULL);
    }
    for (size_t i = 0; i < model.stack_count * FRAMES; i++)
        check_name(fixture, model.stacks[i / FRAMES].epoch,
                   model.stacks[i / FRAMES].frames[i % FRAMES]);
    size_t live = 0;
    for (size_t i = 0; i < model.entry_count; i++)
        live += model.entries[i].cells > 0;
    assert_int_equal(fixture->registry.entry_count, live);
}

/* Gives the most blocks that the table had. */
static size_t run(uint64_t seed, uint64_t space, uint64_t longest, bool failing)
{
    memset(&model, 0, sizeof model);
    model.seed = seed;
    model.space = space;
    model.longest = longest;
    Fixture *fixture = fixture_new();
    fixture->registry.host.changed = listen;
    model.heap = &fixture->heap;
    size_t blocks = 0;
    for (size_t i = 1; i <= STEPS; i++) {
        fixture->heap.fail_in = failing ? pick(3) : 0;
        model.may_fail = fixture->heap.fail_in != 0;
        step(fixture);
        if (i % (space / 10) == 0 || i == STEPS)
            check_all(fixture);
        if (fixture->registry.live.row_count > blocks)
            blocks = fixture->registry.live.row_count;
    }
    fixture_delete(fixture);
    return blocks;
}

static void crowded_overlaps(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 3; seed++)
        run(seed, 60, 8 * seed, false);
}

static void many_blocks(void **state)
{
    (void)state;
    assert_true(run(4, 10000, 4, false) > 4);
}

static void failed_operations_change_nothing(void **state)
{
    (void)state;
    run(5, 100, 12, true);
    assert_true(run(6, 10000, 5, true) > 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crowded_overlaps),
        cmocka_unit_test(many_blocks),
        cmocka_unit_test(failed_operations_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
