package convoy.common.frontend;

import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Writes {@code tceops.h}: the macros through which C code names an operation. */
public final class OperationHeader {
    /** Every compile includes it, under a name that no project has. */
    public static final String NAME = "__convoy_operations.h";

    /** The name by which sources include it themselves. */
    public static final String PUBLIC_NAME = "tceops.h";

    private static final Pattern IDENTIFIER = Pattern.compile("[a-z0-9_]+");

    private OperationHeader() {}

    public static String text(OperationSet operations) {
        StringBuilder header = new StringBuilder("#ifndef TCEOPS_H\n#define TCEOPS_H\n");
        for (Operation operation : operations.all()) {
            if (IDENTIFIER.matcher(operation.name()).matches()) {
                addMacros(header, operation);
                addFunction(header, operation);
            }
        }
        return header.append("#endif\n").toString();
    }

    private static void addMacros(StringBuilder header, Operation operation) {
        String name = operation.name().toUpperCase(Locale.ROOT);
        addMacro(header, operation, "_" + name, "", "\"" + name + "\"");
        addMacro(header, operation, "FU_" + name, "unit", "unit \"." + name + "\"");
        if (operation.has(Operation.Property.READS_MEMORY) || operation.has(Operation.Property.WRITES_MEMORY)) {
            addMacro(header, operation, "AS_" + name, "space", "\"_AS.\" space \"." + name + "\"");
        }
    }

    private static void addMacro(StringBuilder header, Operation operation, String name, String place, String text) {
        StringJoiner parameters = new StringJoiner(", ");
        StringJoiner inputs = new StringJoiner(", ");
        StringJoiner outputs = new StringJoiner(", ");
        StringBuilder before = new StringBuilder();
        StringBuilder after = new StringBuilder();
        if (!place.isEmpty()) {
            parameters.add(place);
        }
        int number = 1;
        for (Operation.Operand input : operation.inputs()) {
            String parameter = "i" + number++;
            String type = cType(input);
            parameters.add(parameter);
            String value = type.isEmpty()
                    ? parameter
                    : input.elementCount() > 1
                            ? reinterpreted(parameter, parameter, "lanes", "word")
                            : "(" + type + ")(" + parameter + ")";
            inputs.add((input.elementCount() > 1 ? "\"r\"(" : "\"ir\"(") + value + ")");
        }
        for (Operation.Operand output : operation.outputs()) {
            String parameter = "o" + number++;
            String type = cType(output);
            parameters.add(parameter);
            if (type.isEmpty()) {
                outputs.add("\"=r\"(" + parameter + ")");
            } else {
                String result = "__tce_" + parameter;
                before.append(type + " " + result + "; ");
                outputs.add("\"=r\"(" + result + ")");
                after.append("(" + parameter + ") = "
                        + (output.elementCount() > 1 ? reinterpreted(result, parameter, "word", "lanes") : result)
                        + "; ");
            }
        }
        header.append("#define _TCE" + name + "(" + parameters + ") do { " + before + "__asm__"
                + (operation.isPure() ? "" : " __volatile__") + "(" + text + " : " + outputs + " : " + inputs + "); "
                + after
                + "} while (0)\n");
        header.append("#define _OA" + name + " _TCE" + name + "\n");
    }

    /**
     * Takes a value from one member of a union to the other. {@code lanes} has the argument's type if that is as large as
     * {@code word}, so the argument may be any integer, or a vector, which no cast would accept in all its kinds.
     */
    private static String reinterpreted(String value, String argument, String from, String to) {
        String plain = "(" + argument + ") + 0";
        return "__extension__({ union { unsigned int word; __typeof__(__builtin_choose_expr(sizeof(" + plain
                + ") == sizeof(int), " + plain + ", 0u)) lanes; } __tce_both; __tce_both." + from + " = (" + value
                + "); __tce_both." + to + "; })";
    }

    /** {@code _tce_op(inputs)} is an expression, not a function, so that a file that does not use it does not parse it. */
    private static void addFunction(StringBuilder header, Operation operation) {
        if (operation.outputs().size() != 1 || cType(operation.outputs().get(0)).isEmpty()) {
            return;
        }
        StringJoiner parameters = new StringJoiner(", ");
        StringJoiner arguments = new StringJoiner(", ");
        for (int i = 0; i < operation.inputs().size(); i++) {
            if (cType(operation.inputs().get(i)).isEmpty()) {
                return;
            }
            parameters.add("i" + (i + 1));
            arguments.add("i" + (i + 1));
        }
        header.append("#define _tce_" + operation.name() + "(" + parameters + ") __extension__({ "
                + cType(operation.outputs().get(0)) + " __tce_result; _TCE_"
                + operation.name().toUpperCase(Locale.ROOT) + "(" + arguments.add("__tce_result")
                + "); __tce_result; })\n");
    }

    /** The type that an operand is converted to, or nothing if it passes as it is. */
    private static String cType(Operation.Operand operand) {
        int width = operand.elementWidth();
        if (operand.elementCount() > 1) {
            // As one integer, LLVM loads and stores the lanes together.
            return operand.bits() == Integer.SIZE ? "unsigned int" : "";
        }
        String integer = width <= 8 ? "char" : width <= 16 ? "short" : width == 64 ? "long" : "int";
        return switch (operand.type()) {
            case SIGNED -> "signed " + integer;
            case UNSIGNED -> "unsigned " + integer;
            case FLOAT -> width == 32 ? "float" : width == 64 ? "double" : "";
            case BOOL, RAW -> "";
        };
    }
}
