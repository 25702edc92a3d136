// Time grows as n.
import java.io.*;

public class Linear {
    public static void main(String[] arguments) throws IOException {
        StreamTokenizer in = new StreamTokenizer(new BufferedInputStream(System.in));
        in.nextToken();
        int[] a = new int[(int) in.nval];
        for (int i = 0; i < a.length; i++) {
            in.nextToken();
            a[i] = (int) in.nval;
        }
        long result = 0;
        for (int value : a) result += value;
        System.out.println(result);
    }
}
