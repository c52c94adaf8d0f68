/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The client requests that luajit.lua needs, as Lua functions. Addresses are Lua's numbers, which
 * hold every address that LuaJIT can use. */
#include <stddef.h>
#include <stdint.h>

#include <valgrind/jitreg.h>

/* Lua 5.1's binary interface is fixed, so the build needs none of LuaJIT's headers. */
typedef struct lua_State lua_State;
double lua_tonumber(lua_State *lua, int index);
const char *lua_tolstring(lua_State *lua, int index, size_t *size);
void lua_pushboolean(lua_State *lua, int value);

#pragma GCC visibility push(default)
int jitreg_lua_is_under_valgrind(lua_State *lua);
int jitreg_lua_register_map(lua_State *lua);  /* name, start, end */
int jitreg_lua_register_line(lua_State *lua); /* start, end, file, line */
#pragma GCC visibility pop

static uintptr_t number(lua_State *lua, int index)
{
    return (uintptr_t)lua_tonumber(lua, index);
}

static int answer(lua_State *lua, int value)
{
    lua_pushboolean(lua, value);
    return 1;
}

int jitreg_lua_is_under_valgrind(lua_State *lua)
{
    return answer(lua, RUNNING_ON_VALGRIND != 0);
}

int jitreg_lua_register_map(lua_State *lua)
{
    const char *name = lua_tolstring(lua, 1, NULL);
    return answer(lua, VALGRIND_JIT_REGISTER_MAP(name, number(lua, 2), number(lua, 3)));
}

int jitreg_lua_register_line(lua_State *lua)
{
    const char *file = lua_tolstring(lua, 3, NULL);
    return answer(lua,
                  VALGRIND_JIT_REGISTER_LINE(number(lua, 1), number(lua, 2), file, number(lua, 4)));
}
