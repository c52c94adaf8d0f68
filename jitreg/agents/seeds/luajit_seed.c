/* SPDX-License-Identifier: GPL-2.0-or-later */
/* luajit-seed.so: gives LuaJIT's hash tables and compiler the same seed in each run.
 *
 * The `luajit` program's first use of syscall() fetches that seed, before any Lua code runs. All
 * other calls get real random bytes, as do other programs that inherit this library. */
#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    ARGUMENTS = 6
};

static const uint64_t seed[] = {0x9e3779b97f4a7c15, 0xbf58476d1ce4e5b9, 0x94d049bb133111eb,
                                0xd1b54a32d192ed03};

static __typeof__(syscall) *_Atomic real_syscall;

/* Early, because syscall may be called from a signal handler, and dlsym may not. */
__attribute__((constructor)) static void find_syscall(void)
{
    real_syscall = dlsym(RTLD_NEXT, "syscall");
}

static bool lies_in_luajit(const void *address)
{
    Dl_info caller;
    Dl_info luajit;
    return strncmp(program_invocation_short_name, "luajit", strlen("luajit")) == 0 &&
           dladdr(address, &caller) && dladdr(dlsym(RTLD_DEFAULT, "luaJIT_setmode"), &luajit) &&
           caller.dli_fbase == luajit.dli_fbase;
}

long syscall(long sysno, ...)
{
    static atomic_flag was_called = ATOMIC_FLAG_INIT;
    void *words[ARGUMENTS];
    va_list list;
    va_start(list, sysno);
    for (int i = 0; i < ARGUMENTS; i++)
        words[i] = va_arg(list, void *);
    va_end(list);
    if (!atomic_flag_test_and_set(&was_called) && sysno == SYS_getrandom &&
        (size_t)words[1] == sizeof seed && lies_in_luajit(__builtin_return_address(0))) {
        memcpy(words[0], seed, sizeof seed);
        return sizeof seed;
    }
    if (!real_syscall)
        find_syscall();
    return real_syscall(sysno, words[0], words[1], words[2], words[3], words[4], words[5]);
}
