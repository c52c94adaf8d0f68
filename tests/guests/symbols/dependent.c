/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A plugin that calls into plugin.c, which is a library of its own. */
void plugin_entry(void);

void dependent_entry(void)
{
    plugin_entry();
}
