/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The table of runtimes. docs/runtimes.md tells users what it does. */
#include "jitreg/runtimes/runtimes.h"

#include "jitreg/base/bytes.h"
#include "jitreg/base/glob.h"

#define PERF_MAP "perf-%p.map"
#define JITDUMP "jit-%p.dump"
#define NODE_PUBLISHES "--perf?prof --perf?basic?prof* --no*perf?*prof"
/* A script may have options of its own, such as --log-level. */
#define NODE_LOGS                                                                                  \
    "--prof --prof?cpp --prof?browser?mode --log --logfile* --log?all --log?api --log?code* "      \
    "--log?deopt --log?feedback* --log?function* --log?handles --log?ic --log?internal* "          \
    "--log?maps* --log?source* --log?suspect --log?timer* --trace?ic --trace?maps*"
#define RUBY_HAS_CHOSEN "--yjit-perf* --zjit* --rjit* --disable*jit*"

/* Fills in what all options of one runtime share. */
#define JAVA_OPTION(words) JR_ADD_ARGUMENTS, .text = (words), .variable = "JAVA_TOOL_OPTIONS"
#define PHP_OPTION(name, value)                                                                    \
    JR_ADD_ARGUMENTS, .text = "-dopcache." name "=" value, .unless = "*opcache." name "=*"

/* Memcheck's usual 12 callers would end inside the runtime. */
#define WHOLE_STACKS                                                                               \
    JR_ADD_VALGRIND_OPTION, JR_IF_MEMCHECK, "--num-callers=100",                                   \
        .unless = "VALGRIND_OPTS=*--num-callers=*"
#define SUPPRESSIONS(name)                                                                         \
    JR_ADD_VALGRIND_OPTION, JR_IF_MEMCHECK, "--suppressions=%", .file = "valgrind/" name ".supp"

const JrRuntime jr_runtimes[] = {
    {
        .name = "Node",
        .programs = "node nodejs node-?? node??",
        .libraries = "libnode.so*",
        .option_variables = "NODE_OPTIONS",
        .advice = "Run node with --perf-basic-prof.",
        /* On the command line they would join process.execArgv, which a Worker then refuses. */
        .settings =
            {
                {JR_ADD_TO_VARIABLE, JR_IF_NO_LINES, "--perf-basic-prof", "NODE_OPTIONS",
                 .unless = NODE_PUBLISHES, .needs = "--perf-basic-prof", .creates = PERF_MAP},
                /* Only the dump has lines. But it costs more, and Memcheck finds bugs in the code
                 * that writes it. */
                {JR_ADD_TO_VARIABLE, JR_IF_LINES, "--perf-prof", "NODE_OPTIONS",
                 .unless = NODE_PUBLISHES, .needs = "--perf-prof", .creates = JITDUMP},
                {JR_PRELOAD, JR_IF_LINES, .file = "jitreg/unbuffered.so", .unless = NODE_PUBLISHES,
                 .needs = "--perf-prof"},
                {JR_ONLY_REMOVE, .unless = NODE_PUBLISHES " " NODE_LOGS,
                 .creates = "isolate-0x*-%p-v8.log"},
                {JR_ADD_TO_VARIABLE, .variable = "NODE_OPTIONS",
                 .text = "--interpreted-frames-native-stack",
                 .unless = "--*interpreted?frames?native?stack --jitless",
                 .needs = "--interpreted-frames-native-stack"},
                {JR_ADD_ARGUMENTS, JR_IF_REPEATABLE, "--predictable", .unless = "--*predictable"},
                {WHOLE_STACKS},
                {SUPPRESSIONS("node")},
            },
    },
    {
        .name = "HotSpot",
        .programs = "java",
        .libraries = "libjvm.so libjli.so",
        /* Java would say on stderr that it has picked up the variable. */
        .tools = "jar jarsigner javac javadoc javap jcmd jdeps jlink jmod jpackage jps jshell "
                 "jstack keytool",
        .tool_prefix = "-J",
        .option_variables = "JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS",
        .advice = "Run java with -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit.",
        .settings =
            {
                {JAVA_OPTION("-agentpath:%"), .file = "jitreg/hotspot.so",
                 .unless = "-agentpath:*jitreg/hotspot.so* -XX:+DumpPerfMapAtExit"},
                {JAVA_OPTION("-XX:+PreserveFramePointer"), .only = JR_IF_MEMCHECK,
                 .unless = "-XX:?PreserveFramePointer"},
                {SUPPRESSIONS("hotspot")},
                {WHOLE_STACKS},
                /* An error is printed at once, so the thread that reports code must not starve. */
                {JR_ADD_VALGRIND_OPTION, JR_IF_MEMCHECK, .text = "--fair-sched=try"},
                {JAVA_OPTION("-Xbatch"), .only = JR_IF_REPEATABLE,
                 .unless = "-Xbatch -XX:?BackgroundCompilation"},
                {JAVA_OPTION("-XX:+UseSerialGC"), .only = JR_IF_REPEATABLE,
                 .unless = "-XX:+Use*GC -XX:-UseSerialGC"},
                {JAVA_OPTION("-XX:-UsePerfData"), .only = JR_IF_REPEATABLE,
                 .unless = "-XX:?UsePerfData"},
                {JAVA_OPTION("-Xms1g -Xmx1g"), .only = JR_IF_REPEATABLE,
                 .unless = "-Xm* -XX:*HeapSize=* -XX:*RAM*"},
                /* Those safepoints come by the clock, and calls are dearer until the next one. */
                {JAVA_OPTION("-XX:+UnlockDiagnosticVMOptions -XX:GuaranteedSafepointInterval=0"),
                 .only = JR_IF_REPEATABLE, .unless = "-XX:GuaranteedSafepointInterval=*"},
                {JR_PRELOAD, JR_IF_REPEATABLE, .file = "jitreg/hotspot-seed.so"},
                {JR_SET_VARIABLE, JR_IF_REPEATABLE, "1", .variable = "JITREG_REPEATABLE"},
            },
    },
    {
        .name = ".NET",
        .programs = "dotnet",
        .libraries = "libcoreclr.so libhostfxr.so libnethost.so",
        .beside = ".runtimeconfig.json",
        .advice = "Set DOTNET_PerfMapEnabled=3.",
        .settings =
            {
                {JR_SET_VARIABLE, .variable = "DOTNET_PerfMapEnabled", .text = "3",
                 .unless = "COMPlus_PerfMapEnabled=*", .creates = PERF_MAP " perfinfo-%p.map"},
                /* Tiers change by a timer, on another thread. Without them, all is optimised. */
                {JR_SET_VARIABLE, JR_IF_REPEATABLE, "0", "DOTNET_TieredCompilation",
                 .unless = "COMPlus_TieredCompilation=*"},
                {JR_SET_VARIABLE, JR_IF_REPEATABLE, "0", "DOTNET_gcConcurrent",
                 .unless = "COMPlus_gcConcurrent=*"},
                /* 16 MiB, where the default goes by the processor's cache. */
                {JR_SET_VARIABLE, JR_IF_REPEATABLE, "1000000", "DOTNET_GCgen0size",
                 .unless = "COMPlus_GCgen0size=*"},
            },
    },
    {
        .name = "Mono",
        .programs = "mono mono-sgen mono-boehm",
        .libraries = "libmono*",
        .option_variables = "MONO_ENV_OPTIONS",
        .advice = "Run mono with --jitmap.",
        .settings =
            {
                {JR_ADD_ARGUMENTS, .text = "--jitmap", .unless = "--jitmap --jitdump",
                 .needs = "--jitmap", .creates = PERF_MAP},
                {WHOLE_STACKS},
                {SUPPRESSIONS("mono")},
                {JR_PRELOAD, JR_IF_OWN, .file = "jitreg/unbuffered.so",
                 .unless = "--jitmap --jitdump", .needs = "--jitmap"},
            },
    },
    {
        .name = "PHP",
        .programs = "php php?.? php?? php-cgi* php-fpm*",
        .makers = "opcache.so",
        .advice = "Run php with -d opcache.jit_debug=0x10.",
        .needs_older_files = true,
        .repeats_unaided = true,
        /* PHP ignores the settings that it does not know. */
        .settings =
            {
                {PHP_OPTION("enable_cli", "1")},
                {PHP_OPTION("jit", "tracing")},
                {PHP_OPTION("jit_buffer_size", "64M")},
                {PHP_OPTION("jit_debug", "0x10"), .creates = PERF_MAP},
                /* With 0, or with rarer checks, a script that rewrites a file and includes it
                 * again would get the old code. */
                {PHP_OPTION("file_update_protection", "1")},
                {PHP_OPTION("revalidate_freq", "0")},
                {WHOLE_STACKS},
            },
    },
    {
        .name = "CPython",
        .programs = "python python3 python3.*",
        .libraries = "libpython3*",
        .advice = "Run python, 3.12 or later, with -X perf.",
        .settings =
            {
                {JR_ADD_ARGUMENTS, .text = "-Xperf", .unless = "-Xperf* PYTHON*PERF*SUPPORT=*",
                 .needs = "py::%s:%s", .creates = PERF_MAP},
                {JR_SET_VARIABLE, JR_IF_EMBEDDED, "1", "PYTHONPERFSUPPORT",
                 .unless = "PYTHON_PERF_JIT_SUPPORT=*", .needs = "py::%s:%s", .creates = PERF_MAP},
                {JR_SET_VARIABLE, JR_IF_REPEATABLE, "0", .variable = "PYTHONHASHSEED"},
                {WHOLE_STACKS, .needs = "py::%s:%s"},
            },
    },
    {
        .name = "Ruby",
        .programs = "ruby ruby?.? ruby??",
        .libraries = "libruby*",
        .option_variables = "RUBYOPT",
        .advice = "Run ruby, 3.3 or later, with --yjit-perf.",
        .settings =
            {
                {JR_ADD_ARGUMENTS, .text = "--yjit-perf", .unless = RUBY_HAS_CHOSEN,
                 .needs = "YJIT perf map: ", .creates = PERF_MAP},
                {JR_PRELOAD, JR_IF_OWN, .file = "jitreg/ruby.so", .unless = RUBY_HAS_CHOSEN,
                 .needs = "YJIT perf map: "},
            },
    },
    {
        .name = "Erlang",
        .programs = "beam*.smp",
        .advice = "Run erl with +JPperf true.",
        /* erl hands each +FLAG to the virtual machine as -FLAG. */
        .settings =
            {
                {JR_ADD_ARGUMENTS, .text = "-JPperf dump", .unless = "-JPperf",
                 .needs = "/tmp/jit-%d.dump", .creates = JITDUMP},
                /* It outlives the virtual machine, so its trace would be the newest. */
                {JR_ADD_VALGRIND_OPTION, .text = "--trace-children-skip=*/erl_child_setup"},
                {JR_ADD_VALGRIND_OPTION, JR_IF_MEMCHECK, .text = "--jit-private-stacks=yes"},
                {WHOLE_STACKS},
                {SUPPRESSIONS("erlang")},
            },
    },
    {
        .name = "Julia",
        .programs = "julia",
        .libraries = "libjulia*",
        .advice = "Set ENABLE_GDBLISTENER=1.",
        .settings =
            {
                {JR_SET_VARIABLE, .variable = "ENABLE_GDBLISTENER", .text = "1",
                 .unless = "ENABLE_JITPROFILING=*"},
                {WHOLE_STACKS},
                {SUPPRESSIONS("julia")},
            },
    },
    {
        /* lli tells GDB of its code unasked. */
        .name = "LLVM",
        .programs = "lli lli-*",
        .makers = "libLLVM*",
        .advice = "Have the program register LLVM's GDB or perf event listener.",
    },
    {
        .name = "LuaJIT",
        .programs = "luajit*",
        .makers = "libluajit*",
        .advice = "Have LuaJIT run libexec/jitreg/luajit.lua, through LUA_INIT or dofile.",
        .has_hidden_stubs = true,
        .settings =
            {
                {JR_SET_VARIABLE, .variable = "LUA_INIT", .text = "@%",
                 .handed_on = "JITREG_LUA_INIT", .file = "jitreg/luajit.lua",
                 .unless = "LUA_INIT=@*jitreg/luajit.lua"},
                {JR_PRELOAD, JR_IF_REPEATABLE | JR_IF_OWN, .file = "jitreg/luajit-seed.so"},
                {WHOLE_STACKS},
            },
    },
    {
        .name = "PyPy",
        .programs = "pypy pypy3*",
        .libraries = "libpypy*",
        .advice = "Put libexec/jitreg/pypy.so in LD_PRELOAD, and leave PYPYLOG unset.",
        .has_hidden_stubs = true,
        .settings =
            {
                {JR_PRELOAD, .file = "jitreg/pypy.so"},
                {JR_SET_VARIABLE, JR_IF_REPEATABLE, "0", .variable = "PYTHONHASHSEED"},
                /* The default goes by the processor's cache. */
                {JR_SET_VARIABLE, JR_IF_REPEATABLE, "4M", .variable = "PYPY_GC_NURSERY"},
                {WHOLE_STACKS},
                {SUPPRESSIONS("pypy")},
            },
    },
    {
        .name = "JavaScriptCore",
        .programs = "jsc",
        .makers = "libjavascriptcore*",
        .advice = "Set JSC_useJITDump=1.",
        .settings =
            {
                {JR_SET_VARIABLE, .variable = "JSC_useJITDump", .text = "1",
                 .unless = "--useJITDump=*", .needs = "useJITDump",
                 .creates = JITDUMP " jit-*-%p.dump jit-*-%p-??????"},
            },
    },
    {
        .name = "Bun",
        .programs = "bun bun.exe",
        .advice = "Set BUN_JSC_useJITDump=1.",
        .settings =
            {
                {JR_SET_VARIABLE, .variable = "BUN_JSC_useJITDump", .text = "1",
                 .needs = "useJITDump", .creates = JITDUMP " jit-*-%p.dump jit-*-%p-??????"},
            },
    },
    {
        .name = "PCRE2",
        .libraries = "libpcre2-*",
        .called = "pcre2_jit_compile_",
        .makers = "libpcre*",
        .settings =
            {
                {JR_PRELOAD, .file = "jitreg/pcre2.so"},
                {JR_PRELOAD, JR_IF_MEMCHECK, .file = "jitreg/pcre2-memcheck.so"},
                {SUPPRESSIONS("pcre2")},
            },
    },
    {.name = "libffi", .makers = "libffi*"},
};

const size_t jr_runtime_count = JR_COUNT(jr_runtimes);
_Static_assert(JR_COUNT(jr_runtimes) <= JR_RUNTIMES_MAX, "raise JR_RUNTIMES_MAX");

bool jr_runtimes_match(const char *list, const char *text)
{
    while (list && *list) {
        char glob[64];
        size_t size = 0;
        for (; *list && *list != ' ' && size + 1 < sizeof glob; list++)
            glob[size++] = *list;
        glob[size] = '\0';
        list += *list == ' ';
        if (jr_glob_match(glob, text))
            return true;
    }
    return false;
}

const JrRuntime *jr_runtime_of_object(const char *name)
{
    for (const JrRuntime *runtime = jr_runtimes; runtime < jr_runtimes + jr_runtime_count;
         runtime++) {
        if (jr_runtimes_match(runtime->programs, name) ||
            jr_runtimes_match(runtime->libraries, name) || jr_runtimes_match(runtime->makers, name))
            return runtime;
    }
    return NULL;
}
