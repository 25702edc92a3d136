import java.io.*;
import java.util.*;

public class BellmanFord {
    static StreamTokenizer in = new StreamTokenizer(new BufferedInputStream(System.in));

    static int next() throws IOException {
        in.nextToken();
        return (int) in.nval;
    }

    public static void main(String[] arguments) throws IOException {
        int n = next(), m = next();
        int[][] edges = new int[m][];
        for (int i = 0; i < m; i++) edges[i] = new int[] {next(), next(), next()};
        long[] distance = new long[n + 1];
        Arrays.fill(distance, 2, n + 1, 1L << 60);
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int[] edge : edges)
                for (int side = 0; side < 2; side++) {
                    long through = distance[edge[side]] + edge[2];
                    if (through >= distance[edge[1 - side]]) continue;
                    distance[edge[1 - side]] = through;
                    changed = true;
                }
        }
        System.out.println(distance[n]);
    }
}
