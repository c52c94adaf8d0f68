/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Has libgccjit compile two functions that leak, and releases each after it has run. */
/* The header is among GCC's own, where the linter does not look. */
#if __has_include(<libgccjit.h>)
#include <libgccjit.h>

static void compile_and_run(const char *name, int size)
{
    gcc_jit_context *context = gcc_jit_context_acquire();
    gcc_jit_type *nothing = gcc_jit_context_get_type(context, GCC_JIT_TYPE_VOID);
    gcc_jit_type *pointer = gcc_jit_context_get_type(context, GCC_JIT_TYPE_VOID_PTR);
    gcc_jit_type *count = gcc_jit_context_get_type(context, GCC_JIT_TYPE_SIZE_T);
    gcc_jit_param *parameter = gcc_jit_context_new_param(context, NULL, count, "size");
    gcc_jit_function *allocate = gcc_jit_context_new_function(
        context, NULL, GCC_JIT_FUNCTION_IMPORTED, pointer, "valloc", 1, &parameter, 0);
    gcc_jit_function *function = gcc_jit_context_new_function(
        context, NULL, GCC_JIT_FUNCTION_EXPORTED, nothing, name, 0, NULL, 0);
    gcc_jit_block *block = gcc_jit_function_new_block(function, NULL);
    gcc_jit_rvalue *argument = gcc_jit_context_new_rvalue_from_int(context, count, size);
    gcc_jit_block_add_eval(block, NULL,
                           gcc_jit_context_new_call(context, NULL, allocate, 1, &argument));
    gcc_jit_block_end_with_void_return(block, NULL);
    gcc_jit_result *result = gcc_jit_context_compile(context);
    ((void (*)(void))gcc_jit_result_get_code(result, name))();
    gcc_jit_result_release(result);
    gcc_jit_context_release(context);
}

int main(void)
{
    compile_and_run("first_made", 771);
    compile_and_run("second_made", 772);
    return 0;
}
#endif
