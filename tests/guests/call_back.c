/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A library whose one function stays on the stack while it calls another. */
void call_back(void (*callee)(void));

void call_back(void (*callee)(void))
{
    callee();
}
