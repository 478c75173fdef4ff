package convoy.backend.lower;

import convoy.common.ConvoyException;
import convoy.common.job.Diagnostic;
import convoy.common.program.Move;

/** A fault of an instruction whose source line is known. */
public final class PlacedException extends ConvoyException {
    private static final long serialVersionUID = 1;

    private final String file;
    private final int line;

    PlacedException(Move.SourceLine place, ConvoyException fault) {
        super(String.valueOf(fault.getMessage()), fault);
        this.file = place.file();
        this.line = place.line();
    }

    public Diagnostic.Position position() {
        return new Diagnostic.Position(file, line, 0);
    }
}
