package convoy.common.sim;

import convoy.common.program.ProcedureMap;
import convoy.common.program.Program;
import java.io.IOException;
import java.io.OutputStream;
import java.util.BitSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A program's standard output and standard error. The C library prints both with STDOUT, so that hardware shows both
 * and takes the same cycles. They are told apart by the function that prints.
 */
final class StandardStreams {
    private static final Set<String> ERROR_PRINTERS = Set.of("__convoy_print_error", "__convoy_write_error");

    final OutputStream output;
    final OutputStream errors;

    private final BitSet printsErrors = new BitSet();
    private @Nullable OutputStream latest;

    StandardStreams(Program program, OutputStream output, OutputStream errors) {
        this.output = new Lines(output);
        this.errors = new Lines(errors);
        for (Program.CodeLabel procedure : program.procedures()) {
            if (ERROR_PRINTERS.contains(procedure.name())) {
                int end = Math.max(procedure.address(), new ProcedureMap(program).end(procedure.address()));
                printsErrors.set(procedure.address(), end);
            }
        }
    }

    /** Where STDOUT prints in the instruction at an address. */
    OutputStream at(int address) {
        return printsErrors.get(address) ? errors : output;
    }

    /** Flushes after each line, and before the other stream is written, so that a terminal shows both in their order. */
    private final class Lines extends OutputStream {
        private final OutputStream destination;

        Lines(OutputStream destination) {
            this.destination = destination;
        }

        @Override
        public void write(int value) throws IOException {
            if (latest != null && latest != destination) {
                latest.flush();
            }
            latest = destination;
            destination.write(value);
            if ((byte) value == '\n') {
                destination.flush();
            }
        }

        @Override
        public void write(byte[] bytes, int start, int length) throws IOException {
            for (int i = 0; i < length; i++) {
                write(bytes[start + i]);
            }
        }

        @Override
        public void flush() throws IOException {
            destination.flush();
        }
    }
}
