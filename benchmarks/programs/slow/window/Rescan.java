import java.io.*;
import java.util.*;

public class Rescan {
    static StreamTokenizer in = new StreamTokenizer(new BufferedInputStream(System.in));

    static int next() throws IOException {
        in.nextToken();
        return (int) in.nval;
    }

    public static void main(String[] arguments) throws IOException {
        int n = next(), k = next(), best = 0;
        int[] a = new int[n];
        long total = 0;
        for (int i = 0; i < n; i++) {
            a[i] = next();
            if (a[i] >= a[best]) best = i;
            if (best <= i - k) {
                best = i;
                for (int j = i - k + 1; j < i; j++) if (a[j] > a[best]) best = j;
            }
            if (i >= k - 1) total += a[best];
        }
        System.out.println(total);
    }
}
