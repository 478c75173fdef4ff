package convoy.coordinator.reassemble;

import convoy.common.ConvoyException;
import java.io.Serial;

/** The program does not fit the instruction memory. */
public final class CodeTooLarge extends ConvoyException {
    @Serial
    private static final long serialVersionUID = 1;

    CodeTooLarge(String message) {
        super(message);
    }
}
