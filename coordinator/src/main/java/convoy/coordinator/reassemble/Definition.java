package convoy.coordinator.reassemble;

import static java.util.Objects.requireNonNull;

import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.ObjectFile;
import convoy.common.program.Terminal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A procedure, a datum or an address that reassembly defines. Compared by identity. */
final class Definition {
    private final String name;
    private final @Nullable LinkObject owner;
    private final ObjectFile.@Nullable Procedure procedure;
    private final ObjectFile.@Nullable Datum datum;
    private long address;

    private Definition(
            String name,
            @Nullable LinkObject owner,
            ObjectFile.@Nullable Procedure procedure,
            ObjectFile.@Nullable Datum datum) {
        this.name = name;
        this.owner = owner;
        this.procedure = procedure;
        this.datum = datum;
    }

    static Definition of(LinkObject owner, ObjectFile.Procedure procedure) {
        return new Definition(procedure.name(), owner, procedure, null);
    }

    static Definition of(@Nullable LinkObject owner, ObjectFile.Datum datum) {
        return new Definition(datum.name(), owner, null, datum);
    }

    /** A number that lies in no section and is never relocated. */
    static Definition absolute(String name) {
        return new Definition(name, null, null, null);
    }

    String name() {
        return name;
    }

    LinkObject owner() {
        return requireNonNull(owner);
    }

    String probeMap() {
        return procedure == null ? "" : procedure.probeMap();
    }

    boolean isProcedure() {
        return procedure != null;
    }

    boolean isDatum() {
        return datum != null;
    }

    List<Instruction> instructions() {
        return procedure == null ? List.of() : procedure.instructions();
    }

    ObjectFile.Datum datum() {
        return requireNonNull(datum);
    }

    /** In instructions or in bytes. */
    long size() {
        return datum != null ? datum.size() : instructions().size();
    }

    long address() {
        return address;
    }

    void place(long at) {
        address = at;
    }

    /** The symbols that it mentions, in the order of their first use. */
    Set<String> references() {
        Set<String> symbols = new LinkedHashSet<>();
        for (Instruction instruction : instructions()) {
            if (!instruction.hasReferences()) {
                continue;
            }
            for (Move move : instruction.moves()) {
                if (move.source() instanceof Terminal.ShortImmediate immediate
                        && immediate.value() instanceof Constant.Reference reference) {
                    symbols.add(reference.symbol());
                }
            }
            for (Instruction.LongImmediate immediate : instruction.immediates()) {
                if (immediate.value() instanceof Constant.Reference reference) {
                    symbols.add(reference.symbol());
                }
            }
        }
        if (datum != null) {
            for (ObjectFile.Pointer pointer : datum.pointers()) {
                symbols.add(pointer.symbol());
                if (pointer.minus() != null) {
                    symbols.add(pointer.minus());
                }
            }
        }
        return symbols;
    }
}
