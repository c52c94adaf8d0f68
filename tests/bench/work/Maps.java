// SPDX-License-Identifier: GPL-2.0-or-later
// Fills and probes hash maps.
import java.util.HashMap;

public class Maps {
    public static void main(String[] args) {
        long total = 0;
        for (int round = 0; round < Integer.parseInt(args[0]); round++) {
            HashMap<Integer, String> map = new HashMap<>();
            for (int i = 0; i < 50000; i++)
                map.put(i * 7919 % 100003, Integer.toString(i + round));
            for (int i = 0; i < 100000; i++)
                total += map.getOrDefault(i, "").length();
        }
        System.out.println(total);
    }
}
