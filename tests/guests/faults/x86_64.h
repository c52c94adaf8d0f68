/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the generator of amd64 programs tells their signal handler. */
#ifndef FAULTS_X86_64_H
#define FAULTS_X86_64_H

extern unsigned pool; /* few registers make for many unused results */

#endif
