/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The guest's openings of followed files, and what it writes through each. */
#include "jitreg/core/channels/writers.h"

#include "jitreg/base/map.h"
#include "jitreg/core/host/guest.h"
#include "jitreg/core/host/heap.h"

typedef struct Writer {
    struct Writer *next;
    ULong device, inode;
    UInt descriptors; /* 0 once it is closed, when it waits for the next opening of its file */
    bool has_written;
    JrFollower *file;
    JrStream stream;
} Writer;

static Writer *writers;     /* the one that was closed last comes first */
static JrMap writers_by_fd; /* some of the descriptors may have been closed in ways we do not see */

static Writer *writers_behind(Int fd)
{
    return (Writer *)(Addr)jr_map_get(&writers_by_fd, fd);
}

static bool writers_is_on(const Writer *writer, const struct vg_stat *status)
{
    return writer->device == status->dev && writer->inode == status->ino;
}

static void writers_attach(Writer *writer, Int fd)
{
    writer->descriptors++;
    jr_writers_closed(fd);
    jr_map_put(&writers_by_fd, &jr_core_allocator, fd, (Addr)writer);
}

/* Stops reading the file if a writer other than `self` is at work on it. */
static void writers_part(const Writer *self, const struct vg_stat *status)
{
    JrFollower *file = self->file;
    for (Writer *other = writers; other && jr_follow_reads(file, status); other = other->next) {
        if (other == self || !other->descriptors || !other->has_written || other->file != file ||
            !writers_is_on(other, status))
            continue;
        /* So far the file was that writer's alone, and so are the tables that await a load. */
        jr_intake_swap_tables(&other->stream, &file->stream);
        jr_follow_leave(file, status);
    }
}

/* An opening that appends goes on where the last one stopped, which may be within a line. */
static Writer *writers_take(JrFollower *file, const struct vg_stat *status, bool appends)
{
    Writer *writer = writers;
    while (writer && (writer->descriptors || writer->file != file))
        writer = writer->next;
    if (!writer) {
        writer = jr_alloc(&jr_core_allocator, 1, sizeof *writer);
        writer->file = file;
        writer->next = writers;
        writers = writer;
    }
    if (!appends || status->size == 0 || !writers_is_on(writer, status))
        jr_intake_start(&writer->stream, &file->intake, true);
    writer->device = status->dev;
    writer->inode = status->ino;
    writer->has_written = false;
    return writer;
}

void jr_writers_add(JrFollower *file, Int fd, const struct vg_stat *status, bool appends)
{
    jr_writers_closed(fd);
    Writer *writer = writers_take(file, status, appends);
    writers_attach(writer, fd);
    if (!appends)
        writers_part(writer, status);
    jr_follow_poll(file);
    bool can_write = (VG_(fcntl)(fd, VKI_F_GETFL, 0) & (VKI_O_WRONLY | VKI_O_RDWR)) != 0;
    if (can_write && !jr_follow_reads(file, status))
        jr_follow_leave(file, status);
    jr_follow_opened(file, !appends && status->size > 0);
}

void jr_writers_copied(Int fd, Int copy)
{
    if (writers_behind(fd))
        writers_attach(writers_behind(fd), copy);
    else
        jr_writers_closed(copy);
}

void jr_writers_sought(Int fd, Long position)
{
    const Writer *writer = writers_behind(fd);
    if (writer)
        jr_follow_sought(writer->file, position);
}

static void writers_feed(Writer *writer, Addr bytes, SizeT size)
{
    static HChar block[4096];
    for (SizeT done = 0; done < size; done += sizeof block) {
        SizeT part = VG_MIN(size - done, sizeof block);
        if (jr_core_read_guest(block, bytes + done, part))
            jr_intake_feed(&writer->stream, block, part);
    }
}

static void writers_feed_vector(Writer *writer, Addr at, SizeT left)
{
    for (struct vki_iovec part; left > 0 && jr_core_read_guest(&part, at, sizeof part);
         at += sizeof part) {
        SizeT size = VG_MIN(left, part.iov_len);
        writers_feed(writer, (Addr)part.iov_base, size);
        left -= size;
    }
}

void jr_writers_wrote(Int fd, const JrGuestWrite *write)
{
    Writer *writer = writers_behind(fd);
    if (!writer)
        return;
    struct vg_stat status;
    if (VG_(fstat)(fd, &status) != 0 || !writers_is_on(writer, &status)) {
        jr_writers_closed(fd);
        return;
    }
    writers_part(writer, &status);
    writer->has_written = true;
    writer->stream.is_sole = !jr_follow_reads(writer->file, &status);
    if (!writer->stream.is_sole)
        jr_follow_written(writer->file, fd, &status, write->position, (Long)write->size);
    (write->is_vector ? writers_feed_vector : writers_feed)(writer, write->data, write->size);
}

static void writers_put_first(Writer *writer)
{
    Writer **link = &writers;
    while (*link != writer)
        link = &(*link)->next;
    *link = writer->next;
    writer->next = writers;
    writers = writer;
}

/* Its last bytes were left to the file, which is no longer read. */
static void writers_catch_up(Writer *writer)
{
    const JrFollower *file = writer->file;
    writer->stream.is_sole |= file->left && writers_is_on(writer, &file->seen);
}

void jr_writers_closed(Int fd)
{
    Writer *writer = (Writer *)(Addr)jr_map_remove(&writers_by_fd, fd);
    if (!writer)
        return;
    if (--writer->descriptors == 0)
        writers_put_first(writer);
    jr_follow_poll(writer->file);
    jr_intake_pause(&writer->file->stream);
    writers_catch_up(writer);
    jr_intake_pause(&writer->stream);
}

void jr_writers_forked(void)
{
    /* A descriptor that the child never uses does not compete with one that it opens. */
    for (Writer *writer = writers; writer; writer = writer->next)
        writer->has_written = false;
}

void jr_writers_finish(void)
{
    for (Writer *writer = writers; writer; writer = writer->next) {
        if (writer->descriptors)
            writers_catch_up(writer);
        jr_intake_finish(&writer->stream);
    }
}
