package convoy.common;

/**
 * Tells on standard error which function is being compiled, so that a parent process knows where its child died. That
 * is slow, and off unless the process was started with {@link #OPTION}.
 */
public final class CrashTrail {
    private static final String PROPERTY = "convoy.trail";

    public static final String OPTION = "-D" + PROPERTY + "=true";
    public static final String PREFIX = "Generating code for ";

    /** If so, LLVM's passes should log themselves too. */
    public static final boolean IS_ON = Boolean.getBoolean(PROPERTY);

    private CrashTrail() {}

    /** The subject is {@code function NAME}, {@code variable NAME} or the like. */
    public static void enter(String subject) {
        if (IS_ON) {
            System.err.println(PREFIX + subject);
        }
    }
}
