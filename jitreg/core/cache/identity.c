/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/core/cache/identity.h"

#include "pub_core_basics.h"
#include "pub_core_vki.h"

#include "pub_core_aspacemgr.h"
#include "pub_core_clientstate.h"
#include "pub_core_libcbase.h"
#include "pub_core_libcfile.h"
#include "pub_core_machine.h"
#include "pub_core_seqmatch.h"
#include "pub_core_xarray.h"

#include "jitreg/base/bytes.h"
#include "jitreg/cache/digest.h"

/* Options that say where output goes or how much there is. Any other may change a translation. */
static const HChar *const harmless_options[] = {
    "-q",        "--quiet",          "--error-exitcode=*",   "--*-out-file=*", "--log-*",
    "--stats=*", "--suppressions=*", "--translation-cache*", "--xml-f*",
};

static uint64_t digest_text(uint64_t digest, const HChar *text)
{
    return jr_digest(digest, text, VG_(strlen)(text));
}

static uint64_t digest_options(uint64_t digest)
{
    for (Word i = 0; i < VG_(sizeXA)(VG_(args_for_valgrind)); i++) {
        const HChar *option = *(const HChar **)VG_(indexXA)(VG_(args_for_valgrind), i);
        bool is_harmless = false;
        for (size_t k = 0; k < JR_COUNT(harmless_options); k++)
            is_harmless |= VG_(string_match)(harmless_options[k], option);
        digest = is_harmless ? digest : digest_text(digest, option);
    }
    return digest;
}

static uint64_t digest_processor(uint64_t digest)
{
    VexArch arch = VexArch_INVALID;
    VexArchInfo info;
    VG_(machine_get_VexArchInfo)(&arch, &info);
    const uint64_t features[] = {arch,
                                 info.hwcaps,
                                 info.endness,
                                 info.hwcache_info.icaches_maintain_coherence,
                                 (uint64_t)info.ppc_icache_line_szB,
                                 info.ppc_dcbz_szB,
                                 info.ppc_dcbzl_szB,
                                 info.arm64_dMinLine_lg2_szB,
                                 info.arm64_iMinLine_lg2_szB,
                                 info.arm64_requires_fallback_LLSC};
    return jr_digest(digest, features, sizeof features);
}

/* All of the file that is loaded, which ends with the data. Debug information follows that. */
static bool digest_tool(uint64_t *digest)
{
    static UChar buffer[1 << 16] = {1}; /* not all zeros, so that it lies among the data */
    const NSegment *data = VG_(am_find_nsegment)((Addr)buffer);
    const HChar *path = data ? VG_(am_get_filename)(data) : NULL;
    Int fd = path ? VG_(fd_open)(path, VKI_O_RDONLY, 0) : -1;
    if (fd < 0)
        return false;
    struct vg_stat status;
    Int count = VG_(fstat)(fd, &status) == 0 && status.ino == data->ino ? 1 : -1;
    Long left = data->offset + (Long)(data->end + 1 - data->start);
    *digest = jr_digest_word(*digest, data->start);
    for (; left > 0 && count > 0; left -= count) {
        count = VG_(read)(fd, buffer, (Int)VG_MIN(left, (Long)sizeof buffer));
        *digest = jr_digest(*digest, buffer, (size_t)VG_MAX(count, 0));
    }
    VG_(close)(fd);
    return count >= 0;
}

bool jr_identity_of_run(uint64_t *identity)
{
    *identity = digest_text(0, VG_(args_the_exename));
    *identity = digest_processor(digest_options(*identity));
    return digest_tool(identity);
}
