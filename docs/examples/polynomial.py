# SPDX-License-Identifier: MIT-0
"""A small JIT in Python that names its code with libjitreg-client, through ctypes.

It compiles a polynomial by Horner's rule. The n-th coefficient stands for line n of a source.
"""

import ctypes
import mmap
import platform
import struct
from ctypes import c_char_p, c_int, c_int64, c_size_t, c_void_p
from typing import Sequence

# Without these types, ctypes would cut each address to 32 bits.
jitreg = ctypes.CDLL("libjitreg-client.so")
jitreg.jitreg_register_map.argtypes = [c_char_p, c_void_p, c_void_p]
jitreg.jitreg_register_line.argtypes = [c_void_p, c_void_p, c_char_p, c_int]

libc = ctypes.CDLL(None, use_errno=True)
libc.mprotect.argtypes = [c_void_p, c_size_t, c_int]

if platform.machine() == "aarch64":
    BEGIN = struct.pack("<2I", 0xAA0003E1, 0xD2800000)  # mov x1, x0; mov x0, 0
    END = struct.pack("<I", 0xD65F03C0)  # ret

    def step(coefficient: int) -> bytes:
        """mul x0, x0, x1; add x0, x0, coefficient"""
        return struct.pack("<2I", 0x9B017C00, 0x91000000 | coefficient << 10)
else:
    BEGIN = b"\x31\xc0"  # xor eax, eax
    END = b"\xc3"  # ret

    def step(coefficient: int) -> bytes:
        """imul rax, rdi; add rax, coefficient"""
        return b"\x48\x0f\xaf\xc7\x48\x05" + struct.pack("<i", coefficient)


class Polynomial:
    """Coefficients run from 0 to 255. The code is unmapped with the object, and loses its name."""

    def __init__(self, name: str, coefficients: Sequence[int]) -> None:
        code, bounds = BEGIN, [0]
        for coefficient in bytes(coefficients):
            code += step(coefficient)
            bounds.append(len(code))
        code += END

        self._memory = mmap.mmap(-1, len(code), flags=mmap.MAP_PRIVATE)
        self._memory.write(code)
        start = ctypes.addressof(ctypes.c_char.from_buffer(self._memory))
        if libc.mprotect(start, len(code), mmap.PROT_READ | mmap.PROT_EXEC) != 0:
            raise OSError(ctypes.get_errno(), "cannot make the code executable")
        self._function = ctypes.CFUNCTYPE(c_int64, c_int64)(start)

        jitreg.jitreg_register_map(name.encode(), start, start + len(code))
        for line, (low, high) in enumerate(zip(bounds, bounds[1:]), 1):
            jitreg.jitreg_register_line(start + low, start + high, f"{name}.poly".encode(), line)

    def __call__(self, x: int) -> int:
        return int(self._function(x))


if __name__ == "__main__":
    cubic = Polynomial("cubic", [2, 0, 3, 5])
    print(sum(cubic(x) for x in range(1000)))
