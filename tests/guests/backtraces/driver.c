/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Makes helper.c an Erlang driver that sets off the bug as it is loaded, and then ends the run. */
#include <stdlib.h>

int helper(int now);

void *driver_init(void)
{
    _Exit(helper(1) - 1);
}
