/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finding the .eh_frame in a jitdump's unwind record, and the address that its pointers assume.
 *
 * The specification puts .eh_frame_hdr first. V8 and CPython put it last, as perf reads it. perf
 * places the data at the code's end, rounded up to 8; JITLink instead gives the real address in the
 * header, and describes several functions at once. */
#include "jitreg/debuginfo/records.h"

#include "jitreg/base/bytes.h"

enum {
    RECORD_HEADER_VERSION = 1,
    RECORD_HEADER_POINTER = 4 /* its offset */
};

static bool record_begins_with_cie(const uint8_t *bytes, size_t size)
{
    return size >= 8 && jr_load32(bytes) <= size - 4 && jr_load32(bytes + 4) == 0;
}

/* The address that a header gives outright, or 0. */
static uint64_t record_stated_address(const uint8_t *header, size_t size, uint64_t code)
{
    if (size < RECORD_HEADER_POINTER + 4 || header[0] != RECORD_HEADER_VERSION ||
        (header[1] & ~JR_POINTER_FORMAT_MASK) != JR_POINTER_ABSOLUTE)
        return 0;
    const uint8_t *pointer = header + RECORD_HEADER_POINTER;
    bool is_wide = header[1] == 0x00 || header[1] == 0x04 || header[1] == 0x0c;
    if (is_wide && size >= RECORD_HEADER_POINTER + 8)
        return jr_load64(pointer);
    /* JITLink cuts its header short, to the address's lower half. */
    return code + (uint64_t)(int32_t)(jr_load32(pointer) - (uint32_t)code);
}

const char *jr_record_find_frames(JrCursor body, uint64_t start, uint64_t end, JrFrames *frames)
{
    uint64_t size = jr_read_u64(&body);
    uint64_t header_size = jr_read_u64(&body);
    jr_read_u64(&body); /* how much of it is mapped */
    const uint8_t *data = jr_read_bytes(&body, size);
    if (!data || header_size > size)
        return "its sizes do not fit";
    frames->size = size - header_size;
    bool header_is_first = !record_begins_with_cie(data, frames->size);
    frames->bases = (JrPointerBases){
        .bytes = header_is_first ? data + header_size : data,
        .address = header_is_first ? record_stated_address(data, header_size, start) : 0,
        .text = start,
    };
    if (frames->bases.address)
        return NULL;

    frames->bases.address = start + ((end - start + 7) & ~(uint64_t)7);
    JrUnwindResult span = jr_unwind_check(frames);
    if (header_is_first && span.start + header_size == start) {
        frames->bases.address += header_size;
        return NULL;
    }
    /* Malformed frames are reported when they are added. */
    bool fits = span.problem.cause || span.end == 0 || (span.start >= start && span.start < end);
    return fits ? NULL : "it does not describe the code that follows it";
}
