/** The probes of a schema in Java. See schema/mod.rs for the seed, and trace.rs for the notes. */
final class TwinfallRuntime {
    /** A warm runner cannot change the environment, and sets a property instead. */
    private static final long SEED =
            Long.parseLong(System.getProperty("twinfall.seed", System.getenv("TWINFALL_SEED")));
    private static final long BUDGET = SEED % 64;
    private static final int SITE = (int) (SEED / 64 / 4096) - 1;
    private static final boolean[] NOTED = new boolean[SITE < 0 ? 1 << 16 : 0];
    private static final java.io.OutputStream OUTPUT =
            SITE < 0 ? new java.io.FileOutputStream(java.io.FileDescriptor.out) : null;

    static final int mutant = (int) (SEED / 64 % 4096);
    private static long steps;
    private static long nextCheck;
    private static int power = 9;

    private TwinfallRuntime() { }

    /** Counts a step, and says whether the mutant is at this site. */
    static boolean at(int site) {
        if (++steps > nextCheck) {
            if (++power > BUDGET) {
                System.exit(98);
            }
            nextCheck = 1L << power;
            note(power);
        }
        if (SITE < 0) {
            note(64 + 3 * site);
        }
        return SITE == site;
    }

    static boolean note(int number) {
        if (SITE < 0 && !NOTED[number]) {
            NOTED[number] = true;
            try {
                OUTPUT.write(("\1\2" + number + "\3").getBytes());
            } catch (java.io.IOException closed) {
                return true;
            }
        }
        return true;
    }

    /** Makes a statement of an expression. */
    static void use(Object value) { }
}
