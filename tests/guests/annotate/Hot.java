// SPDX-License-Identifier: GPL-2.0-or-later
public class Hot {
    static int mix(int total, int i) {
        return total * 31 + (i ^ 0x5bd1);
    }

    static int sum(int count) {
        int total = 0;
        for (int i = 0; i < count; i++)
            total = mix(total, i);
        return total;
    }

    public static void main(String[] arguments) {
        int result = 0;
        for (int round = 0; round < 30000; round++)
            result += sum(10000);
        System.out.println(result);
    }
}
