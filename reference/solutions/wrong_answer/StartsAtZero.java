// Mistake: the token starts off the board, on cell 0, as in the family game.
import java.util.*;

public class StartsAtZero {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int[] jump = new int[101], rolls = new int[101];
        for (int lines = in.nextInt() + in.nextInt(); lines > 0; lines--) jump[in.nextInt()] = in.nextInt();
        Deque<Integer> queue = new ArrayDeque<>(List.of(0));
        while (!queue.isEmpty()) {
            int cell = queue.poll();
            for (int landing = cell + 1; landing <= Math.min(cell + 6, 100); landing++) {
                int end = jump[landing] == 0 ? landing : jump[landing];
                if (rolls[end] == 0) {
                    rolls[end] = rolls[cell] + 1;
                    queue.add(end);
                }
            }
        }
        System.out.println(rolls[100]);
    }
}
