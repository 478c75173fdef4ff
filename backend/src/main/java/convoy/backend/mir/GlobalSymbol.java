package convoy.backend.mir;

/**
 * A function or variable.
 *
 * @param size a variable's size if it is known, otherwise 0
 */
public record GlobalSymbol(String name, boolean isCode, long size, int alignment) {
    public static GlobalSymbol code(String name) {
        return new GlobalSymbol(name, true, 0, 1);
    }

    @Override
    public String toString() {
        return "@" + name;
    }
}
