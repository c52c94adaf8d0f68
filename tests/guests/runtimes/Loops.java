// SPDX-License-Identifier: GPL-2.0-or-later
// Forty calls of a long loop, which is replaced on the stack, and deoptimised by a new branch.
public class Loops {
    static long spin(int n, int rare) {
        long sum = 0;
        for (int i = 0; i < n; i++) sum = (sum + (i == rare ? 7 : i)) % 1000003;
        return sum;
    }
    public static void main(String[] args) {
        long total = 0;
        for (int i = 0; i < 40; i++) total += spin(200000, i < 20 ? -1 : 5000);
        System.out.println(total);
    }
}
