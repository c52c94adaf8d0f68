// SPDX-License-Identifier: GPL-2.0-or-later
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Paths;
import java.util.function.IntUnaryOperator;

/** Makes a class hot, and lets it be unloaded. */
public class Plugins {
    public static class Plugin implements IntUnaryOperator {
        public int applyAsInt(int n) {
            return n * 31 + 7;
        }
    }

    static int use() throws Exception {
        URL[] here = {Paths.get(".").toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(here, null)) {
            IntUnaryOperator plugin =
                (IntUnaryOperator) loader.loadClass("Plugins$Plugin").getConstructor().newInstance();
            int value = 0;
            for (int i = 0; i < 1000; i++)
                value = plugin.applyAsInt(value);
            return value;
        }
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println(use());
        for (int i = 0; i < 4; i++) {
            Thread.sleep(500); // for the thread that reports code
            System.gc();
        }
    }
}
