// SPDX-License-Identifier: GPL-2.0-or-later

/** Has methods compiled and unloaded again and again, so that new code takes the place of old. */
public class Churn {
    public static void main(String[] arguments) throws Exception {
        long sum = 0;
        for (int round = 0; round < 60; round++) {
            sum += Plugins.use();
            if (round % 3 == 0)
                System.gc();
        }
        System.out.println(sum);
    }
}
