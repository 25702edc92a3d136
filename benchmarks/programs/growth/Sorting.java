// Time grows as n log n.
import java.io.*;

public class Sorting {
    public static void main(String[] arguments) throws IOException {
        StreamTokenizer in = new StreamTokenizer(new BufferedInputStream(System.in));
        in.nextToken();
        int[] a = new int[(int) in.nval];
        for (int i = 0; i < a.length; i++) {
            in.nextToken();
            a[i] = (int) in.nval;
        }
        long result = 0;
        java.util.Arrays.sort(a);
        result = a[a.length / 2];
        System.out.println(result);
    }
}
