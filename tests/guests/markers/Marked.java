// SPDX-License-Identifier: GPL-2.0-or-later
/** Calls crunch as often as its argument says, between two kinds of marker. */
public class Marked {
    static void interpreted() {}

    static int crunch(int sum) {
        for (int i = 0; i < 1000; i++)
            sum = sum * 31 + i;
        return sum;
    }

    static int run(int count) {
        int sum = 0;
        for (int i = 0; i < count; i++)
            sum = crunch(sum);
        return sum;
    }

    public static void main(String[] arguments) {
        int count = Integer.parseInt(arguments[0]);
        run(3000);
        interpreted();
        Runtime.getRuntime().freeMemory();
        int sum = run(count);
        Runtime.getRuntime().totalMemory();
        run(1000);
        System.out.println(sum);
    }
}
