package convoy.ops.debug;

import convoy.common.debug.DebugInfo;
import convoy.common.debug.DebugProcedure;
import convoy.common.debug.DebugProcedure.Row;
import convoy.common.debug.Declarations;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A procedure of the program that has debug information. */
final class Routine {
    final Declarations declarations;
    final int address;

    final boolean optimized;

    /** Null if the code is optimized or has no lines. */
    final DebugProcedure.@Nullable Frame frame;

    final Set<ProgramIndex.Location> read;
    final Set<ProgramIndex.Location> written;
    final boolean writesThroughPointers;

    Routine(Declarations declarations, DebugProcedure procedure, int address, Map<String, DebugInfo.Datum> data) {
        this.declarations = declarations;
        this.address = address;
        optimized = procedure.optimized();
        frame = procedure.frame();
        read = locate(procedure.accesses().read(), data);
        written = locate(procedure.accesses().written(), data);
        writesThroughPointers = procedure.accesses().throughPointers();
    }

    private static Set<ProgramIndex.Location> locate(List<String> symbols, Map<String, DebugInfo.Datum> data) {
        return symbols.stream()
                .flatMap(symbol -> Stream.ofNullable(data.get(symbol)))
                .map(datum -> new ProgramIndex.Location(datum.space(), datum.address()))
                .collect(Collectors.toSet());
    }

    List<Row> rows() {
        return frame == null ? List.of() : frame.rows();
    }

    /** The row that holds at an address of unoptimized code. */
    @Nullable
    Row rowAt(int at) {
        Row found = null;
        for (Row row : rows()) {
            found = address + row.offset() <= at ? row : found;
        }
        return found;
    }

    Declarations.Scope scope(int number) {
        return declarations.scopes().get(number - 1);
    }

    /** A scope and those around it, up to its function's body. */
    List<Integer> scopesAround(int innermost) {
        List<Integer> chain = new ArrayList<>();
        for (int scope = innermost; scope != 0; scope = scope(scope).parent()) {
            chain.add(scope);
        }
        return chain;
    }
}
