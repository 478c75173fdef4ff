package convoy.backend.mir;

import convoy.common.program.Constant;
import java.util.function.ToIntBiFunction;

/** Names a block whose address is a value. Labels of the source have their block's number; others are negative. */
public record Label(int number) {
    private static final char SEPARATOR = '\0';

    /** The name by which other functions of the partition refer to the label until all have been laid out. */
    public String symbolIn(String function) {
        return function + SEPARATOR + number;
    }

    /** Turns a reference to such a name into one to the label's function, given where its labels lie. */
    public static Constant resolve(Constant.Reference reference, ToIntBiFunction<String, Label> offsets) {
        int separator = reference.symbol().indexOf(SEPARATOR);
        if (separator < 0) {
            return reference;
        }
        String function = reference.symbol().substring(0, separator);
        int offset = offsets.applyAsInt(
                function, new Label(Integer.parseInt(reference.symbol().substring(separator + 1))));
        return new Constant.Reference(
                function, offset, reference.addressBits(), reference.shift(), reference.fieldBits(), false, 0);
    }
}
