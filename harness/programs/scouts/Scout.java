import java.io.*;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.*;
import java.util.regex.Pattern;

/**
 * Runs a program on one input after another, in one JVM: java Scout FOLDER CLASS.
 *
 * <p>process/scout.py has the messages. If anything is unusual it exits, as it does along with a
 * program that calls System.exit, and an ordinary run decides. It is written in Java 8.
 */
public class Scout {
    static final int MOST_BYTES = 1 << 20;
    static final int MICROSECONDS_A_TICK = 10_000;
    // What a program can use without leaving anything behind, or going around System.in and out.
    static final Pattern HARMLESS = Pattern.compile(
            "java\\.(lang|lang\\.(invoke|runtime)|math|text|io|nio|nio\\.charset|awt\\.geom|util"
                    + "|util\\.(function|stream|regex|concurrent|concurrent\\.atomic))\\.[\\w$]+"
                    + "|java\\.awt\\.Point");
    static final Pattern EXCEPTIONS = Pattern.compile(
            "java\\.lang\\.(Runtime|Process.*|ClassLoader|SecurityManager|IO)"
                    + "|java\\.io\\.(FileDescriptor|Console)|java\\.util\\.TimeZone");

    static final Map<String, byte[]> classFiles = new HashMap<>();
    static final Run threads = new Run();
    static String folder, mainClass;

    public static void main(String[] arguments) {
        folder = arguments[0];
        mainClass = arguments[1];
        try {
            serve();
        } catch (Throwable error) {
            require(false);
        }
    }

    static void require(boolean holds) {
        if (!holds) Runtime.getRuntime().halt(1);
    }

    static void serve() throws Exception {
        DataInputStream requests = new DataInputStream(new BufferedInputStream(new FileInputStream(FileDescriptor.in)));
        DataOutputStream replies = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.in)));
        String encoding = System.getProperty("stdout.encoding", Charset.defaultCharset().name());
        Properties properties = System.getProperties();
        Locale locale = Locale.getDefault();
        while (true) {
            byte[] input = new byte[requests.readInt()];
            requests.readFully(input);
            Output output = new Output();
            PrintStream out = new PrintStream(new BufferedOutputStream(output), true, encoding);
            System.setIn(new BufferedInputStream(new ByteArrayInputStream(input)));
            System.setOut(out);
            System.setErr(new PrintStream(new Output()));
            System.setProperties((Properties) properties.clone());
            Locale.setDefault(locale);

            long started = System.nanoTime(), ticks = cpuTicks();
            boolean succeeded = threads.runToTheirEnd();
            long wall = (System.nanoTime() - started) / 1000;
            long cpu = (cpuTicks() - ticks - 1) * MICROSECONDS_A_TICK;

            int flushed = output.size();
            out.flush();
            boolean leftNoFile = new File(".").list().length == 0;
            require(leftNoFile && new File("/proc/self/fd/1").length() == 0);
            require(output.size() == flushed);
            replies.writeInt(succeeded ? 1 : 0);
            replies.writeInt((int) Math.max(wall, cpu));
            replies.writeInt(peakKib());
            replies.writeInt(output.size());
            output.writeTo(replies);
            replies.flush();
        }
    }

    static long cpuTicks() throws IOException {
        String stat = read("/proc/self/stat");
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ");
        return Long.parseLong(fields[11]) + Long.parseLong(fields[12]);
    }

    static int peakKib() throws IOException {
        String status = read("/proc/self/status");
        int start = status.indexOf("VmHWM:") + "VmHWM:".length();
        return Integer.parseInt(status.substring(start, status.indexOf("kB", start)).trim());
    }

    static String read(String path) throws IOException {
        return new String(Files.readAllBytes(Paths.get(path)));
    }

    static class Output extends ByteArrayOutputStream {
        @Override
        public synchronized void write(byte[] bytes, int start, int length) {
            require(count + length < MOST_BYTES);
            super.write(bytes, start, length);
        }
    }

    /** The threads of the program. Only an exception in the first makes it fail. */
    static class Run extends ThreadGroup {
        volatile boolean failed;

        Run() {
            super("main");
        }

        boolean runToTheirEnd() throws InterruptedException {
            failed = false;
            Thread[] next = {new Thread(this, this::callMain, "main")};
            next[0].start();
            do {
                require(!next[0].isDaemon());
                next[0].join();
            } while (enumerate(next) > 0);
            require(Thread.getDefaultUncaughtExceptionHandler() == null);
            return !failed;
        }

        void callMain() {
            try {
                Method main = new Loader().loadClass(mainClass).getMethod("main", String[].class);
                require(Modifier.isStatic(main.getModifiers()));
                main.setAccessible(true);
                main.invoke(null, (Object) new String[0]);
            } catch (Throwable error) {
                failed = true;
            }
        }
    }

    /** With a new one, every class of the program is new, and so is all that is static in it. */
    static class Loader extends ClassLoader {
        Loader() {
            super(getSystemClassLoader().getParent());
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> known = findLoadedClass(name);
            if (known != null) return known;
            byte[] code = classFiles.computeIfAbsent(name, Loader::codeOf);
            return code.length > 0 ? defineClass(name, code, 0, code.length) : getParent().loadClass(name);
        }

        /** It is empty for a class of Java's own. */
        static byte[] codeOf(String name) {
            try {
                return Files.readAllBytes(Paths.get(folder, name.replace('.', '/') + ".class"));
            } catch (IOException notOfTheProgram) {
                boolean callsMain = name.startsWith("jdk.internal.reflect.") || name.startsWith("sun.reflect.");
                require(callsMain || HARMLESS.matcher(name).matches() && !EXCEPTIONS.matcher(name).matches());
                return new byte[0];
            }
        }
    }
}
