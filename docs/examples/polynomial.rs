// SPDX-License-Identifier: MIT-0
//! A small JIT in Rust that names its code with libjitreg-client.
//!
//! It compiles a polynomial by Horner's rule. The n-th coefficient stands for line n of a source.

use std::ffi::CString;
use std::os::raw::{c_char, c_int};
use std::{io, mem, ptr};

#[link(name = "jitreg-client", kind = "static")]
extern "C" {
    fn jitreg_register_map(name: *const c_char, start: *const u8, end: *const u8) -> c_int;
    fn jitreg_register_line(
        start: *const u8,
        end: *const u8,
        file: *const c_char,
        line: c_int,
    ) -> c_int;
}

extern "C" {
    fn mmap(at: *mut u8, size: usize, prot: c_int, flags: c_int, fd: c_int, offset: i64)
        -> *mut u8;
    fn mprotect(at: *mut u8, size: usize, prot: c_int) -> c_int;
}

const READ_WRITE: c_int = 0x3;
const READ_EXECUTE: c_int = 0x5;
const PRIVATE_ANONYMOUS: c_int = 0x22;

#[cfg(target_arch = "x86_64")]
mod emit {
    pub const BEGIN: &[u8] = &[0x31, 0xc0]; // xor eax, eax
    pub const END: &[u8] = &[0xc3]; // ret

    /// imul rax, rdi; add rax, coefficient
    pub fn step(coefficient: u8) -> Vec<u8> {
        vec![0x48, 0x0f, 0xaf, 0xc7, 0x48, 0x05, coefficient, 0, 0, 0]
    }
}

#[cfg(target_arch = "aarch64")]
mod emit {
    pub const BEGIN: &[u8] = &[0xe1, 0x03, 0x00, 0xaa, 0, 0, 0x80, 0xd2]; // mov x1, x0; mov x0, 0
    pub const END: &[u8] = &[0xc0, 0x03, 0x5f, 0xd6]; // ret

    /// mul x0, x0, x1; add x0, x0, coefficient
    pub fn step(coefficient: u8) -> Vec<u8> {
        let add = 0x9100_0000 | u32::from(coefficient) << 10;
        [0x9b01_7c00_u32.to_le_bytes(), add.to_le_bytes()].concat()
    }
}

/// Copies the code into executable memory, which is never freed.
fn install(code: &[u8]) -> io::Result<*const u8> {
    let size = code.len();
    // SAFETY: the mapping is new, and as large as the code.
    unsafe {
        let start = mmap(ptr::null_mut(), size, READ_WRITE, PRIVATE_ANONYMOUS, -1, 0);
        if start as isize == -1 {
            return Err(io::Error::last_os_error());
        }
        start.copy_from(code.as_ptr(), size);
        if mprotect(start, size, READ_EXECUTE) != 0 {
            return Err(io::Error::last_os_error());
        }
        Ok(start)
    }
}

fn compile(name: &str, coefficients: &[u8]) -> io::Result<extern "C" fn(i64) -> i64> {
    let mut code = emit::BEGIN.to_vec();
    let mut bounds = vec![0];
    for &coefficient in coefficients {
        code.extend(emit::step(coefficient));
        bounds.push(code.len());
    }
    code.extend(emit::END);
    let start = install(&code)?;

    let file = CString::new(format!("{}.poly", name))?;
    let name = CString::new(name)?;
    // SAFETY: the strings are copied at once, and the code follows the C calling convention.
    unsafe {
        jitreg_register_map(name.as_ptr(), start, start.add(code.len()));
        for (line, step) in (1..).zip(bounds.windows(2)) {
            jitreg_register_line(start.add(step[0]), start.add(step[1]), file.as_ptr(), line);
        }
        Ok(mem::transmute::<*const u8, extern "C" fn(i64) -> i64>(
            start,
        ))
    }
}

fn main() -> io::Result<()> {
    let cubic = compile("cubic", &[2, 0, 3, 5])?;
    println!("{}", (0..1000).map(|x| cubic(x)).sum::<i64>());
    Ok(())
}
