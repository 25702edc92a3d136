// Works in a thread, while the virtual machine's own threads come and go.
public class Spin {
    static long used() {
        return ProcessHandle.current().info().totalCpuDuration().get().toMillis();
    }

    public static void main(String[] args) throws Exception {
        long milliseconds = new java.util.Scanner(System.in).nextLong();
        Thread worker = new Thread(() -> { while (used() < milliseconds); });
        worker.start();
        worker.join();
        System.out.println("done");
    }
}
