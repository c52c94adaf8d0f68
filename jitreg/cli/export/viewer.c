/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the programs that open an export can hold. */
#include "jitreg/cli/export/viewer.h"

#include <inttypes.h>

#include "jitreg/cli/console/messages.h"
#include "jitreg/cli/console/units.h"

#define FILTERS "--min-duration, --depth, --function, --time-range, --tid or --jit-only"
#define STACKS_SIZE_MAX (8192 * JR_MIB)

void jr_viewer_add_bytes(JrViewer *viewer, uint64_t size)
{
    if (viewer->size <= viewer->size_max && size > viewer->size_max - viewer->size)
        jr_warn("this export is larger than %s, which %s may not be able to hold; make it smaller "
                "with " FILTERS,
                jr_bytes(viewer->size_max).text, viewer->name);
    viewer->size += size;
}

void jr_viewer_add_depth(JrViewer *viewer, uint32_t depth)
{
    if (!viewer->depth_max || depth <= viewer->depth_max || viewer->too_deep)
        return;
    viewer->too_deep = true;
    jr_warn("calls nest deeper than the %s levels that %s shows; use --depth=%" PRIu32
            ", --function or --jit-only",
            jr_count(viewer->depth_max).text, viewer->name, viewer->depth_max - 1);
}

void jr_viewer_foresee(JrViewer *viewer, double size)
{
    if (size > (double)STACKS_SIZE_MAX)
        jr_fail("this format spells out every stack, which would take more than %s here; use "
                "--format=callgrind or --format=flamegraph, or " FILTERS,
                jr_bytes(STACKS_SIZE_MAX).text);
    jr_viewer_add_bytes(viewer, (uint64_t)size);
}
