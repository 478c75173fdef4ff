package convoy.ops.debug;

import convoy.common.ConvoyException;
import convoy.common.debug.DebugInfo;
import convoy.common.debug.DebugProcedure;
import convoy.common.debug.DebugProcedure.Row;
import convoy.common.debug.Declarations;
import convoy.common.debug.SourceType;
import convoy.common.debug.SourceType.Kind;
import convoy.common.machine.AddressSpace;
import convoy.common.machine.ControlUnit;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.Port;
import convoy.common.program.Move;
import convoy.common.program.ProcedureMap;
import convoy.common.program.Program;
import convoy.common.program.Terminal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A program with its debug information, arranged for looking things up by address and by name. */
final class ProgramIndex {
    record Location(String space, long address) {}

    /** {@code datum} is null if the variable has no place in memory. */
    record Global(Declarations.Global declared, Type type, DebugInfo.@Nullable Datum datum) {}

    private record GlobalKey(String name, String unit, String function, int line) {}

    final Machine machine;
    final Program program;
    final int delaySlots;

    private final MachineIndex components;
    private final DebugInfo info;
    private final ProcedureMap procedures;
    private final Map<Integer, Routine> routines = new TreeMap<>();
    private final Set<Integer> foreign;
    private final Map<GlobalKey, Global> globals = new LinkedHashMap<>();
    private final Map<String, TreeMap<Long, DebugInfo.Datum>> data = new HashMap<>();
    private final List<AddressSpace> usedSpaces;

    /** By address, the rows that begin there. Null in all but unoptimized code. */
    private final List<@Nullable List<Row>> rows;

    ProgramIndex(Machine machine, Program program) {
        this.machine = machine;
        this.program = program;
        ControlUnit control = machine.controlUnit();
        delaySlots = control == null ? 0 : control.delaySlots();
        components = new MachineIndex(machine);
        info = DebugInfo.decode(program.debugInfo());
        foreign = Set.copyOf(info.foreign());
        rows = new ArrayList<>(Collections.nCopies(length(), null));
        procedures = new ProcedureMap(program);
        info.units().forEach(this::add);
        Set<String> accessed = program.instructions().stream()
                .flatMap(instruction -> instruction.moves().stream())
                .flatMap(move -> Stream.ofNullable(spaceOf(move)))
                .collect(Collectors.toSet());
        usedSpaces = machine.dataSpaces().stream()
                .filter(space ->
                        accessed.contains(space.name()) || machine.dataSpace(0).equals(Optional.of(space)))
                .toList();
    }

    private void add(DebugInfo.LinkedUnit linked) {
        Declarations declarations = linked.unit().declarations();
        Map<String, DebugInfo.Datum> bySymbol = new HashMap<>();
        for (DebugInfo.Datum datum : linked.data()) {
            bySymbol.put(datum.symbol(), datum);
            if (datum.size() > 0) {
                data.computeIfAbsent(datum.space(), unused -> new TreeMap<>()).put(datum.address(), datum);
            }
        }
        Map<String, Integer> addresses = new HashMap<>();
        linked.code().forEach(code -> addresses.put(code.symbol(), code.address()));
        for (DebugProcedure procedure : linked.unit().procedures()) {
            Integer address = addresses.get(procedure.symbol());
            if (address != null) {
                add(new Routine(declarations, procedure, address, bySymbol));
            }
        }
        for (Declarations.Global declared : declarations.globals()) {
            globals.merge(
                    new GlobalKey(declared.name(), declared.unit(), declared.function(), declared.line()),
                    new Global(
                            declared, Type.of(declarations.types(), declared.type()), bySymbol.get(declared.symbol())),
                    (first, second) -> first.datum != null ? first : second);
        }
    }

    private void add(Routine routine) {
        routines.put(routine.address, routine);
        if (routine.frame != null) {
            int end = procedures.end(routine.address);
            Map<Integer, List<Row>> byOffset = routine.rows().stream().collect(Collectors.groupingBy(Row::offset));
            for (int address = routine.address; address < end; address++) {
                rows.set(address, byOffset.getOrDefault(address - routine.address, List.of()));
            }
        }
    }

    boolean hasDebugInformation() {
        return !info.units().isEmpty();
    }

    int length() {
        return program.instructions().size();
    }

    List<Move> moves(int address) {
        return program.instructions().get(address).moves();
    }

    @Nullable
    List<Row> rowsAt(int address) {
        return rows.get(address);
    }

    Program.CodeLabel procedureAt(int address) {
        return procedures.at(address);
    }

    @Nullable
    Routine routineAt(int address) {
        return routines.get(procedureAt(address).address());
    }

    Collection<Routine> routines() {
        return routines.values();
    }

    /** Whether the procedure is the program's own, but was compiled without {@code -g}. */
    boolean isForeign(Program.CodeLabel procedure) {
        return foreign.contains(procedure.address());
    }

    Collection<Global> globals() {
        return globals.values();
    }

    Optional<DebugInfo.Datum> datumAt(String space, long address) {
        return Optional.ofNullable(data.get(space))
                .map(inSpace -> inSpace.floorEntry(address))
                .map(Map.Entry::getValue)
                .filter(datum -> address < datum.address() + datum.size());
    }

    /** The space of the stack, the heap and ordinary variables. */
    AddressSpace mainSpace() {
        return machine.dataSpace(0).orElseThrow(() -> new ConvoyException("the machine has no data memory"));
    }

    /** The data spaces that a pointer may lead into. Clang's types do not say which it is. */
    List<AddressSpace> usedSpaces() {
        return usedSpaces;
    }

    /** The address space of the unit that a move writes to, if it has one. */
    private @Nullable String spaceOf(Move move) {
        FunctionUnit unit = move.destination() instanceof Terminal.UnitPort port ? components.unit(port.unit()) : null;
        return unit == null ? null : unit.addressSpace();
    }

    boolean triggers(Move move) {
        Port port = move.destination() instanceof Terminal.UnitPort target
                ? components.port(target.unit(), target.port())
                : null;
        return port != null && port.triggers();
    }

    boolean accessesMemory(Move move) {
        return triggers(move) && !isJump(move) && spaceOf(move) != null;
    }

    boolean isJump(Move move) {
        return triggers(move) && components.isControlUnit(((Terminal.UnitPort) move.destination()).unit());
    }

    /** One line for several moves: that of an operation which starts, if any does. */
    Move.@Nullable SourceLine lineOf(List<Move> moves) {
        return Stream.concat(moves.stream().filter(this::triggers), moves.stream())
                .flatMap(move -> Stream.ofNullable(move.line()))
                .findFirst()
                .orElse(null);
    }

    /** Without typedefs and qualifiers. A struct that its file only declares gets its definition, if there is just one. */
    Type resolve(Type type) {
        Type bare = type.bare();
        if (bare.kind() != Kind.OPAQUE || !bare.shape.name().contains(" ")) {
            return bare;
        }
        Map<List<String>, Type> layouts = new HashMap<>();
        for (DebugInfo.LinkedUnit linked : info.units()) {
            List<SourceType> table = linked.unit().declarations().types();
            for (int i = 0; i < table.size(); i++) {
                if (table.get(i).kind() != Kind.OPAQUE && table.get(i).name().equals(bare.shape.name())) {
                    Type found = Type.of(table, i);
                    layouts.put(
                            found.shape.members().stream()
                                    .map(member -> member.name()
                                            + member.value()
                                            + found.of(member).name())
                                    .toList(),
                            found);
                }
            }
        }
        return layouts.size() == 1 ? layouts.values().iterator().next() : bare;
    }
}
