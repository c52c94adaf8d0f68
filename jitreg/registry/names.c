/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A chained hash set of counted strings, at about 20 bytes a name beyond its text. */
#include "jitreg/registry/names.h"

#include "jitreg/base/bytes.h"

enum {
    NAMES_FIRST_BUCKETS = 64,
    NAMES_PER_BUCKET = 2
};

struct JrName {
    JrName *next;
    uint32_t holders;
    char text[];
};

static size_t name_size(size_t length)
{
    return offsetof(JrName, text) + length + 1;
}

static JrName **names_bucket(const JrNames *names, const char *text, size_t length)
{
    return &names->buckets[jr_hash(text, length) & (names->bucket_count - 1)];
}

static bool name_is(const JrName *name, const char *text)
{
    size_t i = 0;
    while (text[i] && name->text[i] == text[i])
        i++;
    return name->text[i] == text[i];
}

static bool names_grow(JrNames *names, const JrAllocator *allocator)
{
    JrNames grown = *names;
    grown.bucket_count = names->bucket_count ? 2 * names->bucket_count : NAMES_FIRST_BUCKETS;
    grown.buckets = jr_alloc(allocator, grown.bucket_count, sizeof(JrName *));
    if (!grown.buckets)
        return false;
    for (size_t i = 0; i < names->bucket_count; i++) {
        while (names->buckets[i]) {
            JrName *name = names->buckets[i];
            JrName **bucket = names_bucket(&grown, name->text, jr_length(name->text));
            names->buckets[i] = name->next;
            name->next = *bucket;
            *bucket = name;
        }
    }
    jr_free(allocator, names->buckets);
    *names = grown;
    return true;
}

const char *jr_names_hold(JrNames *names, JrPool *pool, const char *text, size_t length)
{
    if (names->count >= NAMES_PER_BUCKET * names->bucket_count &&
        !names_grow(names, pool->allocator))
        return NULL;

    JrName **bucket = names_bucket(names, text, length);
    JrName *name = *bucket;
    while (name && !name_is(name, text))
        name = name->next;
    if (!name) {
        name = jr_pool_take(pool, name_size(length));
        if (!name)
            return NULL;
        name->next = *bucket;
        name->holders = 0;
        jr_copy(name->text, text, length + 1);
        *bucket = name;
        names->count++;
    }
    name->holders++;
    return name->text;
}

void jr_names_release(JrNames *names, JrPool *pool, const char *text)
{
    size_t length = jr_length(text);
    JrName **link = names_bucket(names, text, length);
    while ((*link)->text != text)
        link = &(*link)->next;
    JrName *name = *link;
    if (--name->holders > 0)
        return;
    *link = name->next;
    names->count--;
    jr_pool_give(pool, name, name_size(length));
}

void jr_names_free(JrNames *names, JrPool *pool)
{
    for (size_t i = 0; i < names->bucket_count; i++) {
        while (names->buckets[i]) {
            JrName *name = names->buckets[i];
            names->buckets[i] = name->next;
            jr_pool_give(pool, name, name_size(jr_length(name->text)));
        }
    }
    jr_free(pool->allocator, names->buckets);
    *names = (JrNames){0};
}
