// SPDX-License-Identifier: GPL-2.0-or-later
package shop;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/** Calls native code through methods that get inlined. Its argument says what that code does. */
public class Orders {
    static native int visit(int deed, int round);

    static int deed;

    static class Cart {
        int price(int round) {
            return visit(deed, round) + 1;
        }

        int price(long[] rounds, String note) {
            return price((int) rounds[0]) + note.length();
        }
    }

    static int nest(Cart cart, int depth, int round) {
        if (depth == 0)
            return cart.price(round);
        return nest(cart, depth - 1, round) + 1;
    }

    static int total(Cart cart, int round) {
        int sum = cart.price(round);
        sum += cart.price(new long[] {round}, "gift");
        return sum + nest(cart, 1, round);
    }

    /** What ordinary programs do: threads, garbage, lambdas, text, and a null pointer. */
    static void chores() throws InterruptedException {
        Map<String, List<Integer>> groups = new HashMap<>();
        IntUnaryOperator square = n -> n * n;
        Thread worker = new Thread(() -> {
            for (int i = 0; i < 5000; i++)
                groups.computeIfAbsent("g" + i % 7, key -> new ArrayList<>()).add(square.applyAsInt(i));
        });
        worker.start();
        worker.join();
        System.gc();
        try {
            groups.get("none").size();
        } catch (NullPointerException expected) {
            System.out.println(groups.size());
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        System.load(arguments[0]);
        deed = Integer.parseInt(arguments[1]);
        if (arguments.length > 2)
            chores();
        Cart cart = new Cart();
        long sum = 0;
        for (int round = 0; round <= 20000; round++)
            sum += total(cart, round);
        System.out.println(sum);
    }
}
