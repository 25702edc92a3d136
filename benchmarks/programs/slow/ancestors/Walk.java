import java.io.*;
import java.util.*;

public class Walk {
    static StreamTokenizer in = new StreamTokenizer(new BufferedInputStream(System.in));

    static int next() throws IOException {
        in.nextToken();
        return (int) in.nval;
    }

    public static void main(String[] arguments) throws IOException {
        int n = next(), q = next();
        int[] parent = new int[n + 1];
        for (int node = 2; node <= n; node++) parent[node] = next();
        long total = 0;
        while (q-- > 0) {
            int u = next(), v = next();
            while (u != v) {
                if (u > v) u = parent[u];
                else v = parent[v];
            }
            total += u;
        }
        System.out.println(total);
    }
}
