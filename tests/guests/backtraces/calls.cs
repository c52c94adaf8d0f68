// SPDX-License-Identifier: GPL-2.0-or-later
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

class Calls {
    [DllImport("./helper.so")] static extern int helper(int now);
    [MethodImpl(MethodImplOptions.NoInlining)] static int Inner(int now) { return helper(now) + 1; }
    [MethodImpl(MethodImplOptions.NoInlining)] static int Outer(int now) { return Inner(now) + 1; }
    static void Main() { Outer(0); Outer(1); }
}
