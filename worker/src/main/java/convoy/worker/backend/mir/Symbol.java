package convoy.worker.backend.mir;

/**
 * A function or variable.
 *
 * @param size a variable's size if it is known, otherwise 0
 */
public record Symbol(String name, boolean isCode, long size, int alignment) {
    public static Symbol code(String name) {
        return new Symbol(name, true, 0, 1);
    }

    @Override
    public String toString() {
        return "@" + name;
    }
}
