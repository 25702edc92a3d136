import java.io.*;
import java.util.*;

public class Lomuto {
    static StreamTokenizer in = new StreamTokenizer(new BufferedInputStream(System.in));

    static int next() throws IOException {
        in.nextToken();
        return (int) in.nval;
    }

    public static void main(String[] arguments) throws IOException {
        int n = next(), low = 0, high = n - 1;
        int[] a = new int[n];
        for (int i = 0; i < n; i++) a[i] = next();
        Random random = new Random(1);
        while (low < high) {
            swap(a, low + random.nextInt(high - low + 1), high);
            int split = low;
            for (int i = low; i < high; i++) if (a[i] < a[high]) swap(a, i, split++);
            swap(a, split, high);
            if (split == n / 2) break;
            if (split < n / 2) low = split + 1;
            else high = split - 1;
        }
        System.out.println(a[n / 2]);
    }

    static void swap(int[] a, int i, int j) {
        int kept = a[i];
        a[i] = a[j];
        a[j] = kept;
    }
}
