// SPDX-License-Identifier: GPL-2.0-or-later
// Compiled code leaves two checks to the processor: a division by zero, and a read through null
// whose value nothing uses.
public class Traps {
    int unused;

    static int share(int amount, int parts) {
        return amount / parts;
    }

    static int touch(Traps item, int round) {
        int ignored = item.unused;
        return round & 7;
    }

    public static void main(String[] args) {
        Traps item = new Traps();
        long total = 0;
        for (int round = 1; round <= 60000; round++) {
            try {
                total += share(round, round % 7500 == 0 ? 0 : 7);
                total += touch(round % 7001 == 0 ? null : item, round);
            } catch (ArithmeticException zero) {
                total += 1000000;
            } catch (NullPointerException missing) {
                total += 1000000000;
            }
        }
        System.out.println(total);
    }
}
