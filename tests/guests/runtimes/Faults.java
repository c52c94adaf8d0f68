// SPDX-License-Identifier: GPL-2.0-or-later
// Compiled code finds a null reference by faulting, and the handler then needs every register.
public class Faults {
    int weight = 2;

    static int weigh(Faults item, int round) {
        int bonus = 5 * round + 7;
        try {
            return item.weight + bonus;
        } catch (NullPointerException missing) {
            return -bonus;
        }
    }

    public static void main(String[] args) {
        Faults item = new Faults();
        long total = 0;
        for (int round = 1; round <= 500000; round++)
            total += weigh(round % 62500 == 0 ? null : item, round);
        System.out.println(total);
    }
}
