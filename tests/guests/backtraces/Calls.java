// SPDX-License-Identifier: GPL-2.0-or-later
public class Calls {
    static native int helper(int now);
    static int inner(int now) { return helper(now) + 1; }
    static int outer(int now) { return inner(now) + 1; }

    public static void main(String[] arguments) {
        System.load(System.getProperty("user.dir").concat("/helper.so"));
        for (int i = 0; i <= 2000; i++) outer(i / 2000);
    }
}
