import java.lang.reflect.Method;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Runs a main class, and says on standard error at which of its lines its threads were seen most often. */
public final class TwinfallSampler {
    private static final int SAMPLES = 500;
    private static final int GAP_MILLISECONDS = 3;
    private static final Map<Integer, Integer> SEEN = new ConcurrentHashMap<>();

    private TwinfallSampler() {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Runtime.getRuntime().addShutdownHook(new Thread(TwinfallSampler::report));
        Thread sampler = new Thread(TwinfallSampler::sample);
        sampler.setDaemon(true);
        sampler.start();
        Method main = Class.forName(arguments[0]).getDeclaredMethod("main", String[].class);
        main.setAccessible(true);
        main.invoke(null, (Object) new String[0]);
    }

    /** The library's classes are in modules, and the program's are not. */
    private static boolean isOwn(StackTraceElement frame) {
        return frame.getModuleName() == null
                && frame.getLineNumber() > 0
                && !frame.getClassName().startsWith("TwinfallSampler");
    }

    private static void sample() {
        try {
            for (int sample = 0; sample < SAMPLES; sample++) {
                Thread.sleep(GAP_MILLISECONDS);
                Thread.getAllStackTraces().forEach(TwinfallSampler::note);
            }
        } catch (InterruptedException ignored) {
            return;
        }
        System.exit(0);
    }

    private static void note(Thread thread, StackTraceElement[] stack) {
        for (StackTraceElement frame : stack) {
            if (thread.getState() == Thread.State.RUNNABLE && isOwn(frame)) {
                SEEN.merge(frame.getLineNumber(), 1, Integer::sum);
                return;
            }
        }
    }

    private static void report() {
        if (!SEEN.isEmpty()) {
            int line = Collections.max(SEEN.entrySet(), Map.Entry.comparingByValue()).getKey();
            System.err.println("\n@twinfall-line " + line);
        }
    }
}
