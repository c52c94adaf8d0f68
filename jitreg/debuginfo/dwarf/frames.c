/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finding the FDEs and CIEs of .eh_frame and .debug_frame. */
#include "jitreg/debuginfo/dwarf/frames.h"

static const char frames_cut_off[] = "a record is cut off";
const char jr_frames_other_machine[] = "unwind data is used only on amd64 and arm64 Linux";

static const char frames_bad_encoding[] = "a pointer encoding is not supported";

/* Reads a record's id, and says whether it is a CIE's. */
static bool frames_read_id(const JrFrames *frames, JrCursor *record, bool is_64_bit, uint64_t *id)
{
    *id = jr_read_offset(record, is_64_bit && frames->is_debug_frame);
    if (!frames->is_debug_frame)
        return *id == 0;
    return *id == (is_64_bit ? UINT64_MAX : UINT32_MAX);
}

static const char *frames_read_augmentation(JrCursor *cie, const char *letters,
                                            JrCfiProgram *program)
{
    if (!*letters)
        return NULL;
    if (*letters != 'z')
        return "a CIE's augmentation is unknown";
    uint64_t size = jr_read_varint(cie);
    JrCursor data = jr_read_slice(cie, size);
    while (*++letters) {
        uint64_t personality = 0;
        if (*letters == 'R') {
            program->encoding = jr_read_u8(&data);
        } else if (*letters == 'L') {
            jr_read_u8(&data);
        } else if (*letters == 'P') {
            uint8_t format = jr_read_u8(&data) & JR_POINTER_FORMAT_MASK;
            if (!jr_read_pointer(&data, format, &program->bases, &personality))
                return frames_bad_encoding;
        } else if (*letters != 'S' && *letters != 'B' && *letters != 'G') {
            return "a CIE's augmentation is unknown";
        }
    }
    return data.failed ? frames_cut_off : NULL;
}

/* `at` stands before the CIE. */
static const char *frames_read_cie(const JrFrames *frames, JrCursor at, JrCfiProgram *program,
                                   bool *is_augmented)
{
    bool is_64_bit = false;
    uint64_t id = 0;
    JrCursor cie = jr_read_unit(&at, &is_64_bit);
    if (!frames_read_id(frames, &cie, is_64_bit, &id) || cie.failed)
        return "an FDE does not point to a CIE";
    if (cie.size > JR_CIE_MAX)
        return "a CIE is longer than 1,024 bytes";
    uint8_t version = jr_read_u8(&cie);
    if (version != 1 && version != 3 && version != 4)
        return "a CIE's version is not 1, 3 or 4";
    const char *letters = jr_read_string(&cie, NULL);
    if (version == 4 && jr_read_u16(&cie) != sizeof(uint64_t))
        return "addresses are not plain 64-bit ones";
    program->code_factor = jr_read_varint(&cie);
    program->data_factor = jr_read_signed_varint(&cie);
    program->return_column = version == 1 ? jr_read_u8(&cie) : jr_read_varint(&cie);
    if (cie.failed)
        return frames_cut_off;
    *is_augmented = *letters == 'z';
    const char *cause = frames_read_augmentation(&cie, letters, program);
    program->initial = cie;
    return cause;
}

/* `fde` stands after its id, which lies at `id_offset` in the section. */
static const char *frames_read_fde(const JrFrames *frames, JrCursor fde, uint64_t id,
                                   uint64_t id_offset, JrRuleSink *sink)
{
    JrCursor cie = jr_cursor(frames->bases.bytes, frames->size);
    if (!frames->is_debug_frame && id > id_offset && id - id_offset == frames->outer_distance)
        cie = frames->outer_cie;
    else
        jr_seek(&cie, frames->is_debug_frame ? id : id_offset - id);

    JrCfiProgram program = {.machine = frames->machine, .bases = frames->bases};
    bool is_augmented = false;
    const char *cause = frames_read_cie(frames, cie, &program, &is_augmented);
    if (cause)
        return cause;
    uint64_t size = 0;
    if (!jr_read_pointer(&fde, program.encoding, &program.bases, &program.start) ||
        !jr_read_pointer(&fde, program.encoding & JR_POINTER_FORMAT_MASK, &program.bases, &size))
        return frames_bad_encoding;
    if (is_augmented)
        jr_read_bytes(&fde, jr_read_varint(&fde));
    if (fde.failed)
        return frames_cut_off;
    if (__builtin_add_overflow(program.start, size, &program.end))
        return "an FDE's range runs past the last address";
    program.instructions = fde;
    return jr_cfi_run(&program, sink);
}

JrProblem jr_frames_read(const JrFrames *frames, JrRuleSink *sink)
{
    if (frames->machine == JR_MACHINE_OTHER && frames->size > 0)
        return (JrProblem){jr_frames_other_machine, 0};
    JrCursor section = jr_cursor(frames->bases.bytes, frames->size);
    while (jr_cursor_left(&section)) {
        uint64_t offset = section.offset;
        bool is_64_bit = false;
        JrCursor record = jr_read_unit(&section, &is_64_bit);
        if (!record.failed && record.size == 0)
            break;
        uint64_t id = 0;
        bool is_cie = frames_read_id(frames, &record, is_64_bit, &id);
        const char *cause = record.failed ? frames_cut_off : NULL;
        if (!cause && !is_cie)
            cause = frames_read_fde(frames, record, id, section.offset - record.size, sink);
        if (cause)
            return (JrProblem){cause, offset};
    }
    return JR_NO_PROBLEM;
}
