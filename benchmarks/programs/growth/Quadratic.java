// Time grows as n^2.
import java.io.*;

public class Quadratic {
    public static void main(String[] arguments) throws IOException {
        StreamTokenizer in = new StreamTokenizer(new BufferedInputStream(System.in));
        in.nextToken();
        int[] a = new int[(int) in.nval];
        for (int i = 0; i < a.length; i++) {
            in.nextToken();
            a[i] = (int) in.nval;
        }
        long result = 0;
        for (int i = 0; i < a.length; i++)
            for (int j = 0; j < i; j++) result += a[j] > a[i] ? 1 : 0;
        System.out.println(result);
    }
}
