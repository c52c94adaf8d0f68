/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The native method of Orders.java. */
#include <jni.h>
#include <stdlib.h>

enum {
    NOTHING,
    READ_PAST,     /* in the last round */
    LEAK_AND_TRACE /* now and then, so that Memcheck and Java each print the same stack */
};

static volatile int sink;
static void *volatile lost;

JNIEXPORT jint JNICALL Java_shop_Orders_visit(JNIEnv *jni, jclass class, jint deed, jint round);

jint Java_shop_Orders_visit(JNIEnv *jni, jclass class, jint deed, jint round)
{
    (void)class;
    if (deed == READ_PAST && round == 20000) {
        volatile int *volatile cell = malloc(sizeof *cell);
        sink = cell[1]; /* NOLINT: the bug */
        free((void *)cell);
    }
    if (deed == LEAK_AND_TRACE && round % 2500 == 0) {
        lost = malloc(1);
        lost = NULL;
        (*jni)->ThrowNew(jni, (*jni)->FindClass(jni, "java/lang/Error"), "here");
        (*jni)->ExceptionDescribe(jni);
    }
    return round & 3;
}
