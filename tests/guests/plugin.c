/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A library whose one inner function is named by -DNAME, so that builds differ in nothing else. */
#ifndef NAME
#define NAME inner
#endif

void plugin_entry(void);

static volatile int effect;

__attribute__((noipa)) static void NAME(void)
{
    effect = 1;
}

void plugin_entry(void)
{
    NAME();
    effect = 2;
}
