// SPDX-License-Identifier: GPL-2.0-or-later
// Builds and sums records.
class Orders {
    static string[] Build(int count, int round) {
        var records = new string[count];
        for (int i = 0; i < count; i++)
            records[i] = "record " + ((i * 7919 + round) % 10007).ToString();
        return records;
    }

    static int Checksum(string[] records) {
        int sum = 0;
        foreach (string record in records)
            foreach (char letter in record)
                sum = (sum * 31 + letter) % 1000003;
        return sum;
    }

    static void Main(string[] arguments) {
        long total = 0;
        for (int round = 0; round < int.Parse(arguments[0]); round++)
            total += Checksum(Build(2000, round));
        System.Console.WriteLine(total);
    }
}
