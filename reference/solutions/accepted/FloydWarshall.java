// The distance between every pair of cells, by Floyd and Warshall's method.
import java.io.IOException;
import java.util.Arrays;
import java.util.StringTokenizer;

public class FloydWarshall {
    public static void main(String[] args) throws IOException {
        StringTokenizer words = new StringTokenizer(new String(System.in.readAllBytes()));
        int jumps = Integer.parseInt(words.nextToken()) + Integer.parseInt(words.nextToken());
        int[][] rolls = new int[101][101];
        for (int cell = 1; cell <= 100; cell++) {
            Arrays.fill(rolls[cell], 1000);
            Arrays.fill(rolls[cell], cell + 1, Math.min(cell + 7, 101), 1);
        }
        while (jumps-- > 0) {
            int[] fromStart = rolls[Integer.parseInt(words.nextToken())];
            Arrays.fill(fromStart, 1000);
            fromStart[Integer.parseInt(words.nextToken())] = 0;
        }

        for (int via = 1; via <= 100; via++)
            for (int from = 1; from <= 100; from++)
                for (int to = 1; to <= 100; to++)
                    rolls[from][to] = Math.min(rolls[from][to], rolls[from][via] + rolls[via][to]);
        System.out.println(rolls[1][100]);
    }
}
