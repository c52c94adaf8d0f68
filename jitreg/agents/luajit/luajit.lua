-- SPDX-License-Identifier: GPL-2.0-or-later
-- Names LuaJIT's traces. Give it as LUA_INIT=@FILE, and your own LUA_INIT as JITREG_LUA_INIT.
--
-- Every Lua reads LUA_INIT, so this file must also run under Lua 5.1 to 5.4. It leaves no global
-- and no loaded module behind. Nor does it use the FFI, whose type numbers a program can print.

local EXITS_IN_A_GROUP = 32
local GROUP_SIZE = 144 -- on x86: four bytes for each exit, then the jump that they share
local STUB_SIZE = 4 -- where each trace has its own stubs
local STUBS = "LuaJIT exit stubs"

local directory = debug.getinfo(1, "S").source:match("^@(.*/)") or "./"
-- The program may replace or remove any of these.
local format, sub, pcall, tostring, type = string.format, string.sub, pcall, tostring, type
local stderr, write = io.stderr, io.stderr.write

local has_failed = false

---@param cause any
local function fail(cause)
    if not has_failed then
        has_failed = true
        write(stderr, "jitreg: LuaJIT's traces get no names: " .. tostring(cause) .. "\n")
    end
end

---@param name string a function of requests.c
---@return function
local function request(name)
    local found, cause = package.loadlib(directory .. "luajit.so", "jitreg_lua_" .. name)
    return found or error(cause, 0)
end

---@param util table jit.util
---@return function the handler of trace events
local function make_handler(util)
    local register_map, register_line = request("register_map"), request("register_line")
    local funcinfo, traceinfo = util.funcinfo, util.traceinfo
    local tracemc, traceexitstub = util.tracemc, util.traceexitstub
    local named_exits = 0
    local origin -- where the trace that is being recorded began

    local function name_exit_stubs(trace, code_end)
        local count = traceinfo(trace).nexit
        if traceexitstub(0) then
            while named_exits < count do
                local group = traceexitstub(named_exits)
                register_map(STUBS, group, group + GROUP_SIZE)
                named_exits = named_exits + EXITS_IN_A_GROUP
            end
        else
            -- A side trace has one more, for its check of the stack.
            local last = traceexitstub(trace, count) or traceexitstub(trace, count - 1)
            if last then register_map(STUBS, code_end, last + STUB_SIZE) end
        end
    end

    local function name_trace(trace)
        local code, start = tracemc(trace)
        name_exit_stubs(trace, start + #code)
        local name = format("TRACE_%d %s", trace, origin.loc or "[builtin]")
        if register_map(name, start, start + #code) and (origin.currentline or 0) > 0
            and sub(origin.source, 1, 1) == "@" then
            register_line(start, start + #code, sub(origin.source, 2), origin.currentline)
        end
    end

    return function(what, trace, func, pc)
        if what == "start" then
            origin = funcinfo(func, pc)
        elseif what == "stop" then
            name_trace(trace)
        elseif what == "flush" then
            named_exits = 0 -- the code has been unmapped, which retires its names
        end
    end
end

-- LuaJIT keeps one handler for each event, so -jv or the program's own would push ours out.
---@param ours function
local function attach_beside_the_programs(ours)
    local attach, theirs = jit.attach, nil
    attach(function(...)
        if not has_failed then
            local is_done, cause = pcall(ours, ...)
            if not is_done then fail(cause) end
        end
        if theirs then return theirs(...) end
    end, "trace")
    jit.attach = function(...) -- luacheck: ignore 122
        local handler, event = ...
        if event == "trace" and type(handler) == "function" then
            theirs = handler
            return
        end
        if event == nil and handler == theirs then theirs = nil end
        return attach(...)
    end
end

local function start()
    if request("is_under_valgrind")() then
        local util = package.loaded["jit.util"] or package.preload["jit.util"]()
        attach_beside_the_programs(make_handler(util))
    end
end

if jit then
    jit.off(true, true) -- for this file, so that the agent makes no traces of its own
    local is_done, cause = pcall(start)
    if not is_done then fail(cause) end
end

local own = os.getenv("JITREG_LUA_INIT")
if own then
    local chunk, cause
    if sub(own, 1, 1) == "@" then
        chunk, cause = loadfile(sub(own, 2))
    else
        chunk, cause = (loadstring or load)(own, "=LUA_INIT")
    end
    return (chunk or error(cause, 0))()
end
