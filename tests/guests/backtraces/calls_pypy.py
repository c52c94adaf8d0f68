# SPDX-License-Identifier: GPL-2.0-or-later
import _cffi_backend as backend

integer = backend.new_primitive_type("int")
helper = backend.load_library("./helper.so").load_function(
    backend.new_function_type((integer,), integer), "helper")


def loop():
    for i in range(5001):
        helper(i // 5000)


loop()
