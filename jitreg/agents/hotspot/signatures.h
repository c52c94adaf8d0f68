/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The virtual machine's signatures, written as a Java programmer reads them.
 *
 * Input is in JNI's modified UTF-8. Results are in UTF-8, come from malloc, and are NULL if memory
 * runs out. */
#ifndef JITREG_AGENTS_HOTSPOT_SIGNATURES_H
#define JITREG_AGENTS_HOTSPOT_SIGNATURES_H

/* "Ljava/util/Map;", "put" and "(Ljava/lang/Object;[I)V" give "java.util.Map.put(Object, int[])".
 */
char *hs_method_name(const char *class_signature, const char *name, const char *signature);

/* "Ljava/util/Map;" and "Map.java" give "java/util/Map.java". */
char *hs_source_path(const char *class_signature, const char *file);

#endif
