/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/cache/translation.h"

#include "jitreg/base/bytes.h"
#include "jitreg/base/cursor.h"
#include "jitreg/cache/digest.h"

enum {
    VARINT_MAX = 10,
    BLANK_SIZE = 8,
    PLACEHOLDER_TOP = 0x7B /* the last of its bytes */
};

static uint8_t *put_number(uint8_t *to, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *to++ = (uint8_t)(value | 0x80);
    *to++ = (uint8_t)value;
    return to;
}

static uint8_t *put_bytes(uint8_t *to, const uint8_t *bytes, uint16_t size)
{
    to = put_number(to, size);
    jr_copy(to, bytes, size);
    return to + size;
}

size_t jr_translation_encode(const JrTranslation *translation, uint8_t *to, size_t capacity)
{
    size_t numbers = 7 + 2 * JR_EXTENTS_MAX + 5 * (size_t)translation->question_count +
                     2 * (size_t)translation->blank_count;
    size_t most = numbers * VARINT_MAX + translation->code_size;
    for (unsigned i = 0; i < translation->extent_count; i++)
        most += translation->extents[i].size;
    if (most > capacity)
        return 0;

    uint8_t *at = put_number(to, translation->extent_count);
    for (unsigned i = 0; i < translation->extent_count; i++) {
        const JrExtent *extent = &translation->extents[i];
        at = put_bytes(put_number(at, extent->address), extent->bytes, extent->size);
    }
    at = put_number(at, translation->decoded_count);
    at = put_number(at, translation->instructions);
    at = put_number(at, translation->register_updates);
    at = put_bytes(at, translation->code, translation->code_size);
    at = put_number(at, translation->question_count);
    for (unsigned i = 0; i < translation->question_count; i++) {
        const JrQuestion *question = &translation->questions[i];
        at = put_number(at, question->function);
        at = put_number(put_number(at, question->arguments[0]), question->arguments[1]);
        at = put_number(at, question->fills_blanks);
        if (!question->fills_blanks)
            at = put_number(at, question->answer);
    }
    at = put_number(at, translation->blank_count);
    for (unsigned i = 0; i < translation->blank_count; i++)
        at = put_number(put_number(at, translation->blanks[i].offset),
                        translation->blanks[i].question);
    return (size_t)(at - to);
}

static unsigned read_up_to(JrCursor *cursor, unsigned most)
{
    uint64_t value = jr_read_varint(cursor);
    cursor->failed |= value > most;
    return cursor->failed ? 0 : (unsigned)value;
}

static void read_questions(JrTranslation *translation, JrCursor *cursor)
{
    translation->question_count = read_up_to(cursor, JR_QUESTIONS_MAX);
    for (unsigned i = 0; i < translation->question_count; i++) {
        JrQuestion *question = &translation->questions[i];
        question->function = jr_read_varint(cursor);
        question->arguments[0] = jr_read_varint(cursor);
        question->arguments[1] = jr_read_varint(cursor);
        question->fills_blanks = read_up_to(cursor, 1);
        question->answer = question->fills_blanks ? 0 : jr_read_varint(cursor);
    }
    translation->blank_count = read_up_to(cursor, JR_BLANKS_MAX);
    for (unsigned i = 0; i < translation->blank_count; i++) {
        JrBlank *blank = &translation->blanks[i];
        blank->offset = (uint16_t)read_up_to(cursor, UINT16_MAX);
        blank->question = (uint8_t)read_up_to(cursor, JR_QUESTIONS_MAX - 1);
        cursor->failed |= blank->offset + BLANK_SIZE > translation->code_size ||
                          blank->question >= translation->question_count;
    }
}

bool jr_translation_decode(JrTranslation *translation, const uint8_t *bytes, size_t size)
{
    JrCursor cursor = jr_cursor(bytes, size);
    translation->extent_count = read_up_to(&cursor, JR_EXTENTS_MAX);
    for (unsigned i = 0; i < translation->extent_count; i++) {
        JrExtent *extent = &translation->extents[i];
        extent->address = jr_read_varint(&cursor);
        extent->size = (uint16_t)read_up_to(&cursor, UINT16_MAX);
        extent->bytes = jr_read_bytes(&cursor, extent->size);
    }
    translation->decoded_count = read_up_to(&cursor, translation->extent_count);
    translation->instructions = read_up_to(&cursor, UINT8_MAX);
    translation->register_updates = read_up_to(&cursor, UINT16_MAX);
    translation->code_size = (uint16_t)read_up_to(&cursor, UINT16_MAX);
    translation->code = jr_read_bytes(&cursor, translation->code_size);
    read_questions(translation, &cursor);
    return !cursor.failed && cursor.offset == size && translation->decoded_count > 0 &&
           translation->code_size > 0;
}

uint64_t jr_translation_placeholder(uint64_t identity, unsigned question)
{
    return (uint64_t)PLACEHOLDER_TOP << 56 | (jr_digest_word(identity, 0) >> 16) << 8 | question;
}

bool jr_translation_find_blanks(JrTranslation *translation, uint64_t identity)
{
    bool is_found[JR_QUESTIONS_MAX];
    bool has_blanks = false;
    for (unsigned i = 0; i < translation->question_count; i++) {
        is_found[i] = false;
        has_blanks |= translation->questions[i].fills_blanks;
    }
    translation->blank_count = 0;
    uint64_t first = jr_translation_placeholder(identity, 0);
    for (unsigned at = 0; has_blanks && at + BLANK_SIZE <= translation->code_size; at++) {
        uint64_t question = jr_load64(translation->code + at) - first;
        if (question >= translation->question_count)
            continue;
        if (translation->blank_count == JR_BLANKS_MAX)
            return false;
        translation->blanks[translation->blank_count++] =
            (JrBlank){(uint16_t)at, (uint8_t)question};
        is_found[question] = true;
    }
    for (unsigned i = 0; i < translation->question_count; i++) {
        if (translation->questions[i].fills_blanks != is_found[i])
            return false;
    }
    return true;
}

void jr_translation_fill_in(const JrTranslation *translation, uint8_t *to)
{
    if (to != translation->code)
        jr_copy(to, translation->code, translation->code_size);
    for (unsigned i = 0; i < translation->blank_count; i++) {
        const JrBlank *blank = &translation->blanks[i];
        jr_store64(to + blank->offset, translation->questions[blank->question].answer);
    }
}
