/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finding a file's chunks in order, past any damage. */
#include "jitreg/trace/scanner.h"

#include "jitreg/trace/lz4.h"

enum {
    HEADER_SIZE = sizeof(JrChunkHeader),
    OPERATIONS_MAX = JR_CHUNK_MAX - HEADER_SIZE,
    UNCHECKED_SIZE = offsetof(JrChunkHeader, sequence),
    /* A file made of false headers would otherwise be summed thousands of times over. */
    WASTE_FACTOR = 16,
};

typedef enum {
    CHUNK_ABSENT, /* no chunk magic */
    CHUNK_SEEN,
    CHUNK_BROKEN,
    CHUNK_UNSEALED,
    CHUNK_CUT, /* sealed, but the file ends inside it */
    CHUNK_INTACT,
} Verdict;

void jr_scanner_start(JrScanner *scanner, JrByteSource source, uint64_t first_chunk)
{
    jr_zero(scanner, offsetof(JrScanner, buffer));
    scanner->source = source;
    scanner->offset = first_chunk;
}

/* Gives how many bytes the file has of those asked for. */
static size_t fetch(JrScanner *scanner, uint64_t offset, void *to, size_t size)
{
    const JrByteSource *source = &scanner->source;
    if (scanner->io_error || offset >= source->size || size == 0)
        return 0;
    if (size > source->size - offset)
        size = source->size - offset;
    scanner->io_error = !source->read(source->context, offset, to, size);
    return scanner->io_error ? 0 : size;
}

static bool fetch_header(JrScanner *scanner, uint64_t offset, JrChunkHeader *header)
{
    return fetch(scanner, offset, header, HEADER_SIZE) == HEADER_SIZE &&
           header->magic == JR_CHUNK_MAGIC;
}

/* Leaves an intact chunk in the buffer. */
static Verdict judge(JrScanner *scanner, uint64_t offset, JrChunkHeader *header)
{
    if (!fetch_header(scanner, offset, header))
        return CHUNK_ABSENT;
    if (header->sequence < scanner->sequence)
        return CHUNK_SEEN;
    /* The magic may occur inside a chunk, so a header with no checksum to prove it must make sense.
     */
    bool plausible =
        header->sequence - scanner->sequence <= (offset - scanner->offset) / HEADER_SIZE;
    if (!(header->flags & JR_CHUNK_SEALED))
        return plausible && !header->size && !header->checksum ? CHUNK_UNSEALED : CHUNK_BROKEN;
    size_t size = HEADER_SIZE + (size_t)header->size;
    if (size > JR_CHUNK_MAX)
        return CHUNK_BROKEN;
    if (size > scanner->source.size - offset)
        return plausible ? CHUNK_CUT : CHUNK_BROKEN;
    if (fetch(scanner, offset, scanner->buffer, size) == size &&
        jr_trace_checksum(scanner->buffer + UNCHECKED_SIZE, size - UNCHECKED_SIZE) ==
            header->checksum)
        return CHUNK_INTACT;
    scanner->wasted += size;
    return CHUNK_BROKEN;
}

/* Moves `*offset` to the next chunk magic after it. */
static bool find_magic(JrScanner *scanner, uint64_t *offset)
{
    if (scanner->wasted / WASTE_FACTOR > scanner->source.size)
        return false;
    for (uint64_t start = *offset + 1;;) {
        size_t size = fetch(scanner, start, scanner->window, sizeof scanner->window);
        if (size < HEADER_SIZE)
            return false;
        size_t at = 0;
        for (; at + sizeof(uint32_t) <= size; at++)
            if (jr_load32(scanner->window + at) == JR_CHUNK_MAGIC) {
                *offset = start + at;
                return true;
            }
        start += at;
    }
}

static void add_damage(JrScanner *scanner, uint64_t offset, uint64_t chunks)
{
    if (!scanner->damage.found)
        scanner->damage = (JrDamage){.found = true, .offset = offset};
    scanner->damage.chunks += chunks;
}

static bool is_too_new(const JrChunkHeader *header)
{
    return header->needs > JR_TRACE_VERSION;
}

static bool accept(JrScanner *scanner, uint64_t offset, const JrChunkHeader *header, size_t size,
                   JrChunk *chunk)
{
    if (is_too_new(header)) {
        scanner->needs = header->needs;
        scanner->offset = offset;
        scanner->ended = true;
        return false;
    }
    unsigned kind = header->flags >> JR_CHUNK_KIND_SHIFT;
    *chunk = (JrChunk){
        .operations =
            jr_cursor(scanner->buffer + HEADER_SIZE, kind == JR_CHUNK_OPERATIONS ? size : 0),
        .offset = offset + HEADER_SIZE,
        .time = header->time,
        .has_facts = header->flags & JR_CHUNK_HAS_FACTS,
        .after_gap = header->sequence != scanner->sequence,
        .verified = true,
        .compressed = kind == JR_CHUNK_COMPRESSED,
    };
    if (chunk->compressed) {
        size_t expanded = 0;
        chunk->lacks_end = !jr_lz4_expand(scanner->expanded, sizeof scanner->expanded,
                                          scanner->buffer + HEADER_SIZE, size, &expanded);
        chunk->operations = jr_cursor(scanner->expanded, expanded);
    }
    if (chunk->after_gap)
        add_damage(scanner, scanner->offset, header->sequence - scanner->sequence);
    scanner->offset = chunk->offset + size;
    scanner->sequence = header->sequence + UINT64_C(1);
    return true;
}

static bool accept_last(JrScanner *scanner, uint64_t offset, const JrChunkHeader *header,
                        JrChunk *chunk)
{
    size_t size =
        fetch(scanner, offset + HEADER_SIZE, scanner->buffer + HEADER_SIZE, OPERATIONS_MAX);
    if (!accept(scanner, offset, header, size, chunk))
        return false;
    chunk->verified = false;
    chunk->cut = header->flags & JR_CHUNK_SEALED;
    chunk->has_facts = true; /* the flag may not have been set yet */
    return !scanner->io_error;
}

/* Zeros and old copies are what a writer leaves after its last chunk; anything else is damage. */
static void check_tail(JrScanner *scanner)
{
    JrChunkHeader header = {0};
    Verdict verdict = judge(scanner, scanner->offset, &header);
    bool whole_header = scanner->offset + HEADER_SIZE <= scanner->source.size;
    if (verdict != CHUNK_SEEN && whole_header && (header.magic || header.checksum))
        add_damage(scanner, scanner->offset, 1);
}

bool jr_scanner_next(JrScanner *scanner, JrChunk *chunk)
{
    if (scanner->ended)
        return false;
    /* A chunk that cannot be verified is believed only if no intact one follows. */
    JrChunkHeader last = {0};
    uint64_t last_offset = 0;
    uint64_t offset = scanner->offset;
    do {
        JrChunkHeader header;
        Verdict verdict = judge(scanner, offset, &header);
        if (verdict == CHUNK_INTACT)
            return accept(scanner, offset, &header, header.size, chunk);
        if (verdict == CHUNK_UNSEALED || (verdict == CHUNK_CUT && !last_offset)) {
            last = header;
            last_offset = offset;
        }
    } while (find_magic(scanner, &offset));
    scanner->ended = true;
    if (last_offset)
        return accept_last(scanner, last_offset, &last, chunk);
    check_tail(scanner);
    return false;
}

JrReadStatus jr_scanner_status(const JrScanner *scanner)
{
    if (scanner->io_error)
        return JR_READ_IO_ERROR;
    return scanner->needs ? JR_READ_CHUNK_TOO_NEW : JR_READ_OK;
}

void jr_scanner_skip_to_facts(JrScanner *scanner)
{
    JrChunkHeader header;
    if (scanner->ended || !fetch_header(scanner, scanner->offset, &header) ||
        header.sequence != scanner->sequence)
        return;
    /* A header's size is believed when it leads to the chunk with the next number. */
    while ((header.flags & (JR_CHUNK_SEALED | JR_CHUNK_HAS_FACTS)) == JR_CHUNK_SEALED &&
           !is_too_new(&header)) {
        uint64_t next = scanner->offset + HEADER_SIZE + header.size;
        if (!fetch_header(scanner, next, &header) || header.sequence != scanner->sequence + 1)
            return;
        scanner->offset = next;
        scanner->sequence++;
    }
}

bool jr_scanner_check_rest(JrScanner *scanner, const JrChunk *chunk)
{
    bool is_read = chunk->operations.offset == chunk->operations.size && !chunk->lacks_end;
    if (!chunk->verified || is_read)
        return false;
    add_damage(scanner, chunk->offset + (chunk->compressed ? 0 : chunk->operations.offset), 1);
    return true;
}
