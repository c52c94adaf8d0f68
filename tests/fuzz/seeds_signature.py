# SPDX-License-Identifier: GPL-2.0-or-later
"""Signatures of every form, and one that is too long."""


def seeds() -> list[bytes]:
    return [b"i32,i64,u32,u64,f32,f64,ptr,str->str", b" void -> void ", b"->f32", b"i32-",
            b"ptr,f64," * 15 + b"i32, f32->", b"i32," * 32 + b"i32"]
