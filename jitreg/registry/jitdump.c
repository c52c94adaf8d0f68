/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A streaming parser of perf's jitdump files. */
#include "jitreg/registry/jitdump.h"

#include "jitreg/base/bytes.h"

#define DUMP_PAD_OF_V8 0xDEADBEEFU

enum {
    DUMP_MAGIC = 0x4A695444,
    DUMP_PREFIX_SIZE = 16,
    DUMP_HEADER_SIZE = 40,
    DUMP_HEADER_PAD = 16, /* the field's offset */
    DUMP_LOAD_SIZE = 56,
    DUMP_MOVE_SIZE = 64,
    /* Kinds of record yet to be defined are skipped, but a number past this is garbage. */
    DUMP_LAST_ID = 255
};

enum {
    DUMP_LOAD = 0,
    DUMP_MOVE = 1,
    DUMP_LINES = 2,
    DUMP_UNWIND = 4
};

bool jr_is_jitdump(const void *bytes, size_t size)
{
    return size >= JR_JITDUMP_MAGIC_SIZE &&
           (jr_load32(bytes) == DUMP_MAGIC || __builtin_bswap32(jr_load32(bytes)) == DUMP_MAGIC);
}

static void dump_reject(const JrJitdump *dump, const JrSymbolSink *sink, const char *cause)
{
    sink->reject(sink->context, dump->offset, cause);
}

static void dump_stop(JrJitdump *dump, const JrSymbolSink *sink, const char *cause)
{
    dump_reject(dump, sink, cause);
    dump->stopped = true;
}

static uint32_t dump_smaller(uint64_t a, uint32_t b)
{
    return a < b ? (uint32_t)a : b;
}

/* Only the magic number is checked: real headers hold junk, and Mono's gives its size as 8. */
static void dump_begin_header(JrJitdump *dump, const JrSymbolSink *sink)
{
    uint32_t size = jr_load32(dump->kept + 8);
    if (!jr_is_jitdump(dump->kept, DUMP_PREFIX_SIZE))
        dump_stop(dump, sink, "this is not a jitdump");
    else if (jr_load32(dump->kept) != DUMP_MAGIC)
        dump_stop(dump, sink, "the jitdump is from a big-endian machine");
    else if (size > JR_JITDUMP_RECORD_MAX)
        dump_stop(dump, sink, "the header's size is past the limit of 1 GiB");
    dump->size = size < DUMP_HEADER_SIZE ? DUMP_HEADER_SIZE : size;
    dump->wanted = DUMP_HEADER_SIZE;
}

static void dump_end_header(JrJitdump *dump, const JrSymbolSink *sink)
{
    dump->is_from_v8 = jr_load32(dump->kept + DUMP_HEADER_PAD) == DUMP_PAD_OF_V8;
    if (sink->header)
        sink->header(sink->context);
}

/* Of the part whose first bytes have come. The magic number is no record's id. */
static bool dump_is_at_header(const JrJitdump *dump)
{
    return (dump->offset == 0 && !dump->may_lack_header) || jr_is_jitdump(dump->kept, dump->seen);
}

static void dump_begin_record(JrJitdump *dump, const JrSymbolSink *sink)
{
    uint32_t id = jr_load32(dump->kept);
    dump->size = jr_load32(dump->kept + 4);
    if (id > DUMP_LAST_ID || dump->size < DUMP_PREFIX_SIZE)
        dump_stop(dump, sink, "no record starts here; the rest is ignored");
    else if (dump->size > JR_JITDUMP_RECORD_MAX)
        dump_stop(dump, sink, "the record is past the limit of 1 GiB; the rest is ignored");
    else if (id == DUMP_LOAD || id == DUMP_MOVE)
        dump->wanted = dump_smaller(dump->size, DUMP_LOAD_SIZE + JR_RAW_NAME_MAX);
    else if ((id == DUMP_LINES || id == DUMP_UNWIND) && dump->size <= JR_JITDUMP_TABLE_MAX)
        dump->wanted = dump->size;
}

static void dump_load(const JrJitdump *dump, const JrSymbolSink *sink, JrCursor body)
{
    JrSymbol symbol = {.pid = jr_read_u32(&body)};
    jr_read_u32(&body);                          /* the thread */
    bool is_from_llvm = jr_read_u64(&body) == 0; /* the others repeat the address here */
    symbol.hints_at_bias = dump->is_from_v8 || is_from_llvm;
    symbol.start = jr_read_u64(&body);
    uint64_t size = jr_read_u64(&body);
    jr_read_u64(&body);
    size_t room = jr_cursor_left(&body);
    symbol.name = (const char *)jr_read_bytes(&body, room);
    while (symbol.name_size < room && symbol.name[symbol.name_size])
        symbol.name_size++;

    if (symbol.name_size == room && room < JR_RAW_NAME_MAX) {
        dump_reject(dump, sink, "the load record ends before its name does");
        return;
    }
    /* A writer may leave the code out altogether. */
    uint64_t after_name = dump->size - DUMP_LOAD_SIZE - symbol.name_size;
    if (after_name > 1 && size >= after_name)
        dump_reject(dump, sink, "the code's size is larger than its record");
    else if (size > JR_JITDUMP_RECORD_MAX)
        dump_reject(dump, sink, "the code's size is past the limit of 1 GiB");
    else
        jr_publish(sink, dump->offset, symbol, size);
}

static void dump_move(const JrJitdump *dump, const JrSymbolSink *sink, JrCursor body)
{
    uint32_t pid = jr_read_u32(&body);
    jr_read_bytes(&body, 12);
    uint64_t from = jr_read_u64(&body);
    uint64_t to = jr_read_u64(&body);
    if (dump->size < DUMP_MOVE_SIZE)
        dump_reject(dump, sink, "the move record is too short");
    else if (sink->move)
        sink->move(sink->context, pid, from, to);
}

static void dump_end_record(const JrJitdump *dump, const JrSymbolSink *sink)
{
    uint32_t id = jr_load32(dump->kept);
    JrCursor body = jr_cursor(dump->kept + DUMP_PREFIX_SIZE, dump->wanted - DUMP_PREFIX_SIZE);
    if ((id == DUMP_LINES || id == DUMP_UNWIND) && dump->wanted < dump->size) {
        dump_reject(dump, sink, "the line or unwind record is past the limit of 64 MiB");
        body.failed = true;
    }
    if (id == DUMP_LOAD)
        dump_load(dump, sink, body);
    else if (id == DUMP_MOVE)
        dump_move(dump, sink, body);
    else if (id == DUMP_LINES && sink->lines)
        sink->lines(sink->context, body);
    else if (id == DUMP_UNWIND && sink->unwind)
        sink->unwind(sink->context, body);
}

/* Takes bytes up to the end of the prefix or of the part, and gives how many. */
static size_t dump_take(JrJitdump *dump, const JrSymbolSink *sink, const uint8_t *bytes,
                        size_t size)
{
    if (dump->size == 0)
        dump->wanted = DUMP_PREFIX_SIZE;
    uint32_t taken = dump_smaller(size, (dump->size ? dump->size : DUMP_PREFIX_SIZE) - dump->seen);
    if (dump->seen < dump->wanted) {
        /* Room follows the bytes that really came, never the size that a record claims. */
        uint32_t kept = dump_smaller(taken, dump->wanted - dump->seen);
        if (!JR_RESERVE(dump->allocator, dump->kept, dump->capacity, (size_t)dump->seen + kept)) {
            dump_stop(dump, sink, "out of memory; the rest is ignored");
            return size;
        }
        jr_copy(dump->kept + dump->seen, bytes, kept);
    }
    dump->seen += taken;
    return taken;
}

void jr_jitdump_feed(JrJitdump *dump, const JrSymbolSink *sink, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size && !dump->stopped;) {
        done += dump_take(dump, sink, (const uint8_t *)bytes + done, size - done);
        if (dump->size == 0 && dump->seen == DUMP_PREFIX_SIZE)
            (dump_is_at_header(dump) ? dump_begin_header : dump_begin_record)(dump, sink);
        if (dump->stopped || dump->size == 0 || dump->seen < dump->size)
            continue;
        if (dump_is_at_header(dump))
            dump_end_header(dump, sink);
        else
            dump_end_record(dump, sink);
        dump->offset += dump->size;
        dump->size = dump->seen = 0;
    }
}

void jr_jitdump_finish(JrJitdump *dump, const JrSymbolSink *sink)
{
    if (!dump->stopped && dump->seen > 0)
        dump_stop(dump, sink,
                  dump_is_at_header(dump) ? "the header is cut off" : "the last record is cut off");
}

void jr_jitdump_free(JrJitdump *dump)
{
    jr_free(dump->allocator, dump->kept);
    *dump = (JrJitdump){.allocator = dump->allocator};
}
