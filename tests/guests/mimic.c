/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Stands in for a runtime whose name it is given. It prints its arguments and the variables that
 * set-up changes, and writes a map if told to as Mono or Node would be. Then it obeys the first of:
 *
 *   exec PROGRAM...    exit STATUS    raise SIGNAL */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* An old version has neither text. */
static int is_flag(const char *text)
{
#ifdef OLD
    return text && !*text;
#else
    return text && (strstr(text, "--jitmap") || strstr(text, "--perf-basic-prof"));
#endif
}

int main(int argc, char **argv)
{
    int has_map = is_flag(getenv("NODE_OPTIONS"));
    printf("pid=%d\narguments=", getpid());
    for (int i = 1; i < argc; i++) {
        printf("[%s]", argv[i]);
        has_map |= is_flag(argv[i]);
    }
    printf("\nNODE_OPTIONS=%s\n", getenv("NODE_OPTIONS") ? getenv("NODE_OPTIONS") : "unset");
    fflush(stdout);

    char path[32];
    snprintf(path, sizeof path, "perf-%d.map", getpid());
    FILE *map = has_map ? fopen(path, "a") : NULL;
    if (map) {
        fputs("1000 10 function\n", map);
        fclose(map);
    }

    for (int i = 1; i + 1 < argc; i++) {
        if (strcmp(argv[i], "exec") == 0)
            execvp(argv[i + 1], argv + i + 1);
        if (strcmp(argv[i], "raise") == 0)
            raise((int)strtol(argv[i + 1], NULL, 10));
        if (strcmp(argv[i], "exit") == 0)
            return (int)strtol(argv[i + 1], NULL, 10);
    }
    return 0;
}
