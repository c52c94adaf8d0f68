/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads a stream, and decompresses it if it starts as gzip or zstd data does. */
#include "jitreg/cli/files/unpack.h"

#define ZLIB_CONST
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#include "jitreg/base/bytes.h"
#include "jitreg/cli/console/heap.h"

enum {
    GZIP_MAGIC = 0x8B1F,
    GZIP_WINDOW_BITS = MAX_WBITS + 16,
    ZSTD_WINDOW_BITS = 31, /* for `zstd --long` */
};

struct JrUnpacker {
    int descriptor;
    void (*step)(JrUnpacker *unpacker, ZSTD_outBuffer *out);
    ZSTD_inBuffer in;
    z_stream gzip;
    ZSTD_DStream *zstd;
    bool in_frame;
    const char *problem;
    uint8_t block[64 * 1024];
};

static void refill(JrUnpacker *unpacker)
{
    size_t size = 0;
    while (size < sizeof unpacker->block) {
        ssize_t got =
            read(unpacker->descriptor, unpacker->block + size, sizeof unpacker->block - size);
        if (got < 0)
            unpacker->problem = strerror(errno);
        if (got <= 0)
            break;
        size += (size_t)got;
    }
    unpacker->in = (ZSTD_inBuffer){unpacker->block, size, 0};
}

static void step_plain(JrUnpacker *unpacker, ZSTD_outBuffer *out)
{
    size_t size = unpacker->in.size - unpacker->in.pos;
    if (size > out->size - out->pos)
        size = out->size - out->pos;
    jr_copy((uint8_t *)out->dst + out->pos, unpacker->block + unpacker->in.pos, size);
    unpacker->in.pos += size;
    out->pos += size;
}

static void step_gzip(JrUnpacker *unpacker, ZSTD_outBuffer *out)
{
    z_stream *gzip = &unpacker->gzip;
    gzip->next_in = unpacker->block + unpacker->in.pos;
    gzip->avail_in = (uInt)(unpacker->in.size - unpacker->in.pos);
    gzip->next_out = (uint8_t *)out->dst + out->pos;
    gzip->avail_out = (uInt)(out->size - out->pos);
    int status = inflate(gzip, Z_NO_FLUSH);
    unpacker->in.pos = unpacker->in.size - gzip->avail_in;
    out->pos = out->size - gzip->avail_out;
    unpacker->in_frame = status != Z_STREAM_END;
    if (status == Z_STREAM_END)
        inflateReset(gzip);
    else if (status != Z_OK && status != Z_BUF_ERROR)
        unpacker->problem = "its gzip data is damaged";
}

static void step_zstd(JrUnpacker *unpacker, ZSTD_outBuffer *out)
{
    size_t status = ZSTD_decompressStream(unpacker->zstd, out, &unpacker->in);
    unpacker->in_frame = status != 0;
    if (ZSTD_isError(status))
        unpacker->problem = "its zstd data is damaged";
}

JrUnpacker *jr_unpacker_new(int descriptor)
{
    JrUnpacker *unpacker = jr_alloc(&jr_heap, 1, sizeof *unpacker);
    unpacker->descriptor = descriptor;
    unpacker->step = step_plain;
    refill(unpacker);
    uint32_t magic = jr_load32(unpacker->block);
    if ((uint16_t)magic == GZIP_MAGIC) {
        unpacker->step = step_gzip;
        if (inflateInit2(&unpacker->gzip, GZIP_WINDOW_BITS) != Z_OK)
            jr_fail("out of memory");
    } else if (magic == ZSTD_MAGICNUMBER ||
               (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START) {
        unpacker->step = step_zstd;
        unpacker->zstd = ZSTD_createDStream();
        if (!unpacker->zstd)
            jr_fail("out of memory");
        ZSTD_DCtx_setParameter(unpacker->zstd, ZSTD_d_windowLogMax, ZSTD_WINDOW_BITS);
    }
    return unpacker;
}

size_t jr_unpack(JrUnpacker *unpacker, void *to, size_t size)
{
    ZSTD_outBuffer out = {to, size, 0};
    while (out.pos < size && !unpacker->problem) {
        if (unpacker->in.pos == unpacker->in.size)
            refill(unpacker);
        bool drained = unpacker->in.size == 0;
        if (drained && !unpacker->in_frame)
            break;
        size_t before = out.pos;
        unpacker->step(unpacker, &out);
        if (drained && unpacker->in_frame && out.pos == before && !unpacker->problem)
            unpacker->problem = "its compressed data is cut off";
    }
    return out.pos;
}

const char *jr_unpacker_problem(const JrUnpacker *unpacker)
{
    return unpacker->problem;
}

void jr_unpacker_free(JrUnpacker *unpacker)
{
    if (unpacker->step == step_gzip)
        inflateEnd(&unpacker->gzip);
    ZSTD_freeDStream(unpacker->zstd);
    free(unpacker);
}
