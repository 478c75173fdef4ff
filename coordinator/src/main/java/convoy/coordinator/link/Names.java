package convoy.coordinator.link;

import java.util.List;

/** The symbols that the linker, the runtime and the simulator have agreed on. */
public final class Names {
    public static final String START = "_start";
    public static final String EXIT = "_exit";
    public static final String END_OF_DATA = "_end";
    public static final String STACK_TOP = "__stack_top";
    public static final String LAST_ADDRESS = "__memory_last";

    public static final String MAIN = "main";
    static final String WRITE = "_write";
    static final String CONSTRUCT = "__convoy_construct";
    static final String DESTRUCT = "__convoy_destruct";

    /** Simulators look for these by name. */
    static final List<String> ALWAYS_EXPORTED = List.of(START, EXIT, "__exit_status", "__heap_end");

    private Names() {}
}
