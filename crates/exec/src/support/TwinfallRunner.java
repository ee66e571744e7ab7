import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;

/** The warm runner for Java: a fresh class loader for each case. See warm/server.rs for the protocol. */
public final class TwinfallRunner {
    private static final int STATUS_CANNOT_RESET = 1000;
    private static final Map<String, byte[]> CLASSES = new HashMap<>();
    private static final FileOutputStream STDOUT = new FileOutputStream(FileDescriptor.out);
    private static final FileInputStream STDIN = new FileInputStream(FileDescriptor.in);

    /** Null if the classes are in a folder. */
    private static JarFile jar;
    /** Null until the program calls System.exit. */
    private static volatile Integer exitStatus;
    private static volatile long outputAtExit;

    private TwinfallRunner() { }

    /** Takes the folder of the program's classes and the name of its main class, or else a jar. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (new File(arguments[0]).isFile()) {
            jar = new JarFile(arguments[0]);
            arguments[1] = jar.getManifest().getMainAttributes().getValue("Main-Class");
        }
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> {
            // The error that stands for System.exit is no crash.
            if (exitStatus == null) {
                System.err.println("Exception in thread " + thread.getName());
            }
        });
        try (DataInputStream requests = new DataInputStream(
                    new BufferedInputStream(new FileInputStream(System.getenv("TWINFALL_REQUESTS"))));
                OutputStream replies = new FileOutputStream(System.getenv("TWINFALL_REPLIES"));
                RandomAccessFile input = new RandomAccessFile("/proc/self/fd/0", "rw")) {
            while (true) {
                ByteBuffer jobs = nativeOrder(requests.readNBytes(nativeOrder(requests.readNBytes(4)).getInt()));
                ByteArrayOutputStream reply = new ByteArrayOutputStream();
                while (jobs.hasRemaining()) {
                    String[] words = new String(field(jobs), StandardCharsets.UTF_8).split("\0", -1);
                    byte[] data = field(jobs);
                    input.seek(0);
                    input.write(data);
                    input.setLength(data.length);
                    STDIN.getChannel().position(0);
                    System.setProperty("twinfall.seed", words[0]);
                    int status = run(arguments[0], arguments[1], Arrays.copyOfRange(words, 1, words.length - 1));
                    reply.write(nativeOrder(new byte[8]).putInt(status).putInt((int) outputLength()).array());
                }
                reply.writeTo(replies);
            }
        }
    }

    private static ByteBuffer nativeOrder(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }

    private static byte[] field(ByteBuffer jobs) {
        byte[] field = new byte[jobs.getInt()];
        jobs.get(field);
        return field;
    }

    private static long outputLength() throws IOException {
        return STDOUT.getChannel().size();
    }

    private static int run(String folder, String mainClass, String[] arguments)
            throws IOException, InterruptedException {
        System.setIn(new BufferedInputStream(STDIN) {
            @Override
            public void close() {
                in = null;
            }
        });
        System.setOut(new PrintStream(new BufferedOutputStream(new Output(), 128), true));
        exitStatus = null;
        int status = 0;
        try {
            Method main = new Loader(folder).loadClass(mainClass).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) arguments);
        } catch (ReflectiveOperationException | LinkageError thrown) {
            status = 1;
        }
        if (!joinThreads()) {
            return STATUS_CANNOT_RESET;
        }
        if (exitStatus != null) {
            // Catch and finally blocks have run, which a real exit would have skipped.
            STDOUT.getChannel().truncate(outputAtExit);
            return exitStatus & 0xFF;
        }
        return status;
    }

    /** Waits as the JVM does at its end. False if a daemon thread lives on. */
    private static boolean joinThreads() throws InterruptedException {
        while (Thread.activeCount() > 1) {
            Thread[] threads = new Thread[Thread.activeCount()];
            for (Thread thread : Arrays.copyOf(threads, Thread.enumerate(threads))) {
                if (thread.isDaemon()) {
                    return false;
                } else if (thread != Thread.currentThread()) {
                    thread.join();
                }
            }
        }
        return true;
    }

    /** What the program calls in place of System.exit. */
    public static synchronized void exit(int status) throws IOException {
        if (exitStatus == null) {
            outputAtExit = outputLength();
            exitStatus = status;
        }
        throw new Error("exit");
    }

    /** Standard output, which stays open when the program closes it. */
    private static final class Output extends OutputStream {
        @Override
        public void write(int value) throws IOException {
            STDOUT.write(value);
        }

        @Override
        public void write(byte[] bytes, int start, int length) throws IOException {
            STDOUT.write(bytes, start, length);
        }
    }

    /** Defines the program's classes anew, which resets their statics. */
    private static final class Loader extends ClassLoader {
        private final String folder;

        Loader(String folder) {
            super(getPlatformClassLoader());
            this.folder = folder;
        }

        /** Null if the program has no such file. */
        private byte[] read(String path) throws IOException {
            if (jar != null) {
                ZipEntry entry = jar.getEntry(path);
                return entry == null ? null : jar.getInputStream(entry).readAllBytes();
            }
            File file = new File(folder, path);
            return file.isFile() ? Files.readAllBytes(file.toPath()) : null;
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolves) throws ClassNotFoundException {
            if (name.equals(TwinfallRunner.class.getName())) {
                return TwinfallRunner.class;
            }
            // Asking the parent first would cost an exception for each of the program's classes.
            if (!CLASSES.containsKey(name)) {
                try {
                    byte[] read = read(name.replace('.', '/') + ".class");
                    CLASSES.put(name, read == null ? null : redirectExit(read));
                } catch (IOException cause) {
                    throw new ClassNotFoundException(name, cause);
                }
            }
            byte[] bytes = CLASSES.get(name);
            if (bytes == null) {
                return getParent().loadClass(name);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
        }
    }

    /** Points a class's calls of System.exit at this class. Newer JVMs have no security manager. */
    private static byte[] redirectExit(byte[] bytes) throws IOException {
        final int utf8 = 1;
        final int classReference = 7;
        final int methodReference = 10;
        // The length of a constant after its tag, by tag (JVM specification, section 4.4).
        final int[] lengths = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
        ByteBuffer file = ByteBuffer.wrap(bytes);
        int count = file.getChar(8);
        int[] offsets = new int[count];
        String[] texts = new String[count];
        int end = 10;
        for (int index = 1; index < count; index += lengths[bytes[offsets[index]]] == 8 ? 2 : 1) {
            offsets[index] = end;
            if (bytes[end] == utf8) {
                texts[index] = new String(bytes, end + 3, file.getChar(end + 1), StandardCharsets.ISO_8859_1);
            }
            end += 1 + lengths[bytes[end]] + (texts[index] == null ? 0 : texts[index].length());
        }
        for (int at : offsets) {
            if (at > 0 && bytes[at] == methodReference
                    && "java/lang/System".equals(texts[file.getChar(offsets[file.getChar(at + 1)] + 1)])
                    && "exit".equals(texts[file.getChar(offsets[file.getChar(at + 3)] + 1)])) {
                file.putChar(at + 1, (char) (count + 1));
            }
        }
        file.putChar(8, (char) (count + 2));
        ByteArrayOutputStream patched = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(patched);
        out.write(bytes, 0, end);
        out.writeByte(utf8);
        out.writeUTF(TwinfallRunner.class.getName());
        out.writeByte(classReference);
        out.writeChar(count);
        out.write(bytes, end, bytes.length - end);
        return patched.toByteArray();
    }
}
