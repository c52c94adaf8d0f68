/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/core/cache/reuse.h"

#include "pub_core_vki.h"

#include "pub_core_aspacemgr.h"
#include "pub_core_libcprint.h"
#include "pub_core_options.h"
#include "pub_core_tooliface.h"

#include "jitreg/base/bytes.h"
#include "jitreg/cache/digest.h"
#include "jitreg/cache/translation.h"
#include "jitreg/core/host/questions.h"
#include "jitreg/core/pub_core_jit.h"

/* Only there does a constant lie in the host code as eight plain bytes. */
#if defined(VGA_amd64)
#define HAS_BLANKS true
#else
#define HAS_BLANKS false
#endif

/* The block in hand, with the core's own callbacks. */
static VexTranslateArgs original;
static JrTranslation translation;
static bool may_keep;
static uint64_t identity;

static uint64_t key_of(const VexTranslateArgs *arguments)
{
    const VgCallbackClosure *closure = arguments->callback_opaque;
    const uint64_t kind[] = {closure->nraddr,
                             closure->readdr,
                             (Addr)arguments->preamble_function,
                             (Addr)arguments->instrument2,
                             (Addr)arguments->disp_cp_xindir,
                             VG_(jit_tracks_calls)};
    return jr_digest(0, kind, sizeof kind);
}

static bool is_in_file(Addr address, SizeT size)
{
    const NSegment *segment = VG_(am_find_nsegment)(address);
    return segment && segment->kind == SkFileC && segment->hasX && segment->hasR &&
           size <= segment->end + 1 - address;
}

/* ---- Reusing ---- */

static bool has_same_bytes(const JrExtent *extent)
{
    const uint8_t *now = (const uint8_t *)(Addr)extent->address;
    return is_in_file((Addr)extent->address, extent->size) &&
           jr_equal(now, extent->bytes, extent->size);
}

static void set_extents(unsigned count)
{
    original.guest_extents->n_used = (UShort)count;
    for (unsigned i = 0; i < count; i++) {
        original.guest_extents->base[i] = (Addr)translation.extents[i].address;
        original.guest_extents->len[i] = translation.extents[i].size;
    }
}

static bool has_same_answers(void)
{
    for (unsigned i = 0; i < translation.question_count; i++) {
        JrQuestion *asked = &translation.questions[i];
        JitQuestion question = (JitQuestion)(Addr)asked->function;
        UWord answer = question((UWord)asked->arguments[0], (UWord)asked->arguments[1]);
        if (answer != asked->answer && !asked->fills_blanks)
            return false;
        asked->answer = answer;
    }
    return true;
}

static bool fits(void *context, const uint8_t *bytes, size_t size)
{
    (void)context;
    if (!jr_translation_decode(&translation, bytes, size) ||
        translation.extents[0].address != original.guest_bytes_addr ||
        translation.code_size > original.host_bytes_size)
        return false;
    for (unsigned i = 0; i < translation.extent_count; i++) {
        if (!has_same_bytes(&translation.extents[i]))
            return false;
    }
    set_extents(translation.decoded_count);
    VexRegisterUpdates updates = VG_(clo_vex_control).iropt_register_updates_default;
    return original.needs_self_check(original.callback_opaque, &updates, original.guest_extents) ==
               0 &&
           updates == translation.register_updates && has_same_answers();
}

/* ---- Translating, and noting what goes into it ---- */

static UWord note_question(JitQuestion question, UWord first, UWord second, UWord answer,
                           Bool is_for_each_run)
{
    if (translation.question_count == JR_QUESTIONS_MAX) {
        may_keep = false;
        return answer;
    }
    bool fills_blanks = is_for_each_run && HAS_BLANKS;
    unsigned index = translation.question_count++;
    translation.questions[index] =
        (JrQuestion){(Addr)question, {first, second}, answer, fills_blanks};
    return fills_blanks ? (UWord)jr_translation_placeholder(identity, index) : answer;
}

static UWord may_chase(UWord address, UWord unused)
{
    (void)unused;
    return original.chase_into_ok(original.callback_opaque, address);
}

static Bool noted_chase(void *closure, Addr address)
{
    (void)closure;
    return (Bool)VG_(jit_ask)(may_chase, address, 0);
}

static UInt noted_self_check(void *closure, VexRegisterUpdates *updates,
                             const VexGuestExtents *extents)
{
    UInt care = original.needs_self_check(closure, updates, extents);
    may_keep &= care == 0;
    translation.register_updates = *updates;
    translation.decoded_count = extents->n_used;
    return care;
}

static IRSB *noted_instrument(void *closure, IRSB *block, const VexGuestLayout *layout,
                              const VexGuestExtents *extents, const VexArchInfo *host,
                              IRType guest_word, IRType host_word)
{
    /* The decoder has printed its complaint, and would not the next time. */
    may_keep &= block->jumpkind != Ijk_NoDecode;
    return original.instrument1(closure, block, layout, extents, host, guest_word, host_word);
}

static void keep(JrReuse *reuse, uint64_t key)
{
    static uint8_t encoded[JR_STORE_ENTRY_MAX];
    const VexGuestExtents *extents = original.guest_extents;
    translation.extent_count = extents->n_used;
    for (unsigned i = 0; i < extents->n_used; i++) {
        if (!is_in_file(extents->base[i], extents->len[i]))
            return;
        translation.extents[i] =
            (JrExtent){extents->base[i], (const uint8_t *)extents->base[i], extents->len[i]};
    }
    size_t size = jr_translation_encode(&translation, encoded, sizeof encoded);
    if (size > 0)
        jr_store_add(reuse->store, key, encoded, size);
}

static VexTranslateResult translate(JrReuse *reuse, VexTranslateArgs *arguments, bool keeps)
{
    arguments->chase_into_ok = noted_chase;
    arguments->needs_self_check = noted_self_check;
    arguments->instrument1 = noted_instrument;
    may_keep = true;
    identity = reuse->identity;
    translation.question_count = translation.decoded_count = 0;
    jr_questions_listen(note_question);
    VexTranslateResult result = LibVEX_Translate(arguments);
    jr_questions_listen(NULL);
    *arguments = original;
    if (result.status != VexTransOK)
        return result;
    translation.instructions = result.n_guest_instrs;
    translation.code = arguments->host_bytes;
    translation.code_size = (uint16_t)*arguments->host_bytes_used;
    if (!jr_translation_find_blanks(&translation, reuse->identity))
        return LibVEX_Translate(arguments);
    if (keeps && may_keep && translation.decoded_count > 0)
        keep(reuse, key_of(&original));
    jr_translation_fill_in(&translation, arguments->host_bytes);
    return result;
}

static VexTranslateResult compare(JrReuse *reuse, VexTranslateArgs *arguments)
{
    static uint8_t kept[UINT16_MAX];
    size_t size = translation.code_size;
    jr_translation_fill_in(&translation, kept);
    VexTranslateResult result = translate(reuse, arguments, false);
    if (size != (size_t)*arguments->host_bytes_used ||
        !jr_equal(kept, arguments->host_bytes, size)) {
        reuse->different++;
        VG_(umsg)("The cached translation of 0x%lx differs from a new one.\n",
                  original.guest_bytes_addr);
    }
    return result;
}

VexTranslateResult jr_reuse_or_translate(JrReuse *reuse, VexTranslateArgs *arguments)
{
    /* A fault in the decoder may have left the last translation unfinished. */
    jr_questions_listen(NULL);
    if (arguments->instrument1 == noted_instrument) {
        arguments->needs_self_check = original.needs_self_check;
        arguments->instrument1 = original.instrument1;
    }
    if (!is_in_file(arguments->guest_bytes_addr, 1))
        return LibVEX_Translate(arguments);
    original = *arguments;
    if (!jr_store_find(reuse->store, key_of(arguments), fits, NULL)) {
        reuse->translated++;
        return translate(reuse, arguments, true);
    }
    reuse->reused++;
    if (reuse->compares)
        return compare(reuse, arguments);
    set_extents(translation.extent_count);
    jr_translation_fill_in(&translation, arguments->host_bytes);
    *arguments->host_bytes_used = translation.code_size;
    return (VexTranslateResult){
        .status = VexTransOK, .offs_profInc = -1, .n_guest_instrs = translation.instructions};
}
