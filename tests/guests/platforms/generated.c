/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Compiled to an object, whose text loader.c runs as generated code on any processor. */
void generated(void (*callee)(void));

void generated(void (*callee)(void))
{
    callee();
}
