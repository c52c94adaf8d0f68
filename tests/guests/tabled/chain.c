/* SPDX-License-Identifier: GPL-2.0-or-later */
/* For lli. At -O1 none of these keeps a frame pointer. */
int overrun(void);

static volatile int sink;

__attribute__((noinline)) static void inner(void)
{
    volatile int frame[75];
    frame[0] = overrun();
    sink = frame[0];
}

__attribute__((noinline)) static void outer(int depth)
{
    if (depth > 0)
        outer(depth - 1);
    else
        inner();
    sink = depth;
}

int main(int argc, char **argv)
{
    (void)argv;
    outer(argc);
    return 0;
}
