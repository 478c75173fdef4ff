package convoy.ops.debug;

import convoy.common.ConvoyException;
import convoy.common.debug.DebugInfo;
import convoy.common.debug.DebugProcedure;
import convoy.common.debug.Declarations;
import convoy.common.machine.AddressSpace;
import convoy.common.program.Move;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The variables that one frame sees, by the rules of C. */
final class VisibleVariables {
    private static final String OPTIMIZED = "optimized out; compile with -O0 to see locals";

    /** Clang keeps the length of a variable-length array in a local of such a name. */
    private static final String LENGTH_PREFIX = "__vla_expr";

    /** {@code nesting} counts the scopes around it. */
    private record Declared(String name, int nesting, int line, Supplier<Value> value) {}

    private final Values values;
    private final ProgramIndex index;
    private final SourceFrame frame;
    private final @Nullable Routine routine;

    /** From the innermost outward. */
    private final List<Integer> scopes;

    VisibleVariables(Values values, SourceFrame frame) {
        this.values = values;
        this.index = values.index;
        this.frame = frame;
        routine = index.routineAt(frame.call().address());
        Move.SourceLine line = frame.line();
        scopes = routine == null || line == null ? List.of() : routine.scopesAround(line.scope());
    }

    /** Parameters, locals and the function's static variables, in the source's order. */
    List<Value.Named> locals() {
        List<Declared> all = declared();
        List<Value.Named> listed = new ArrayList<>();
        for (int i = 0; i < all.size(); i++) {
            Declared each = all.get(i);
            boolean hidden = all.subList(i + 1, all.size()).stream().anyMatch(later -> later.name.equals(each.name));
            if (!each.name.startsWith(LENGTH_PREFIX) && !each.name.isEmpty()) {
                listed.add(new Value.Named(
                        hidden ? each.name + " (hidden, line " + each.line + ")" : each.name, each.value.get()));
            }
        }
        return listed;
    }

    /** Those that the frame's own file does not mean by their names come with their files. */
    List<Value.Named> globals() {
        Map<String, List<ProgramIndex.Global>> byName = index.globals().stream()
                .filter(global -> global.declared().function().isEmpty())
                .collect(Collectors.groupingBy(global -> global.declared().name(), TreeMap::new, Collectors.toList()));
        List<Value.Named> listed = new ArrayList<>();
        byName.forEach((name, namesakes) -> {
            List<ProgramIndex.Global> meant = meant(namesakes);
            for (ProgramIndex.Global global : namesakes) {
                boolean plain = meant.equals(List.of(global));
                listed.add(new Value.Named(
                        plain ? name : name + " (" + global.declared().unit() + ")", value(global)));
            }
        });
        return listed;
    }

    Value find(String name) {
        Optional<Value> local = local(name);
        if (local.isPresent()) {
            return local.get();
        }
        if (routine != null
                && scopes.isEmpty()
                && routine.declarations.locals().stream()
                        .anyMatch(each -> each.name().equals(name))) {
            return new Value.Missing(Type.integer(), "this instruction belongs to no line, so its scope is not known");
        }
        List<ProgramIndex.Global> meant = meant(index.globals().stream()
                .filter(global -> global.declared().function().isEmpty())
                .filter(global -> ("::" + global.declared().name()).endsWith("::" + name))
                .toList());
        if (meant.size() > 1) {
            throw new ConvoyException("several variables are named '" + name + "'; the list of globals has them all");
        }
        if (meant.isEmpty()) {
            throw new ConvoyException(
                    index.hasDebugInformation()
                            ? "'" + name + "' is not available: there is no such variable here, or nothing uses it"
                            : "'" + name + "' is not available: the program was compiled without -g");
        }
        return value(meant.get(0));
    }

    /** A local, or else a member of {@code this}. */
    private Optional<Value> local(String name) {
        List<Declared> all = declared();
        return last(all, name)
                .or(() ->
                        last(all, "this").flatMap(self -> ExpressionParser.member(values, values.pointee(self), name)));
    }

    private static Optional<Value> last(List<Declared> all, String name) {
        return all.stream()
                .filter(each -> each.name.equals(name))
                .reduce((outer, inner) -> inner)
                .map(each -> each.value.get());
    }

    /** Those of the frame's own file, or else the external ones, or else any. */
    private List<ProgramIndex.Global> meant(List<ProgramIndex.Global> namesakes) {
        return Stream.<Predicate<ProgramIndex.Global>>of(
                        this::isOfThisUnit, global -> global.declared().external())
                .map(wanted -> namesakes.stream().filter(wanted).toList())
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(namesakes);
    }

    private boolean isOfThisUnit(ProgramIndex.Global global) {
        return routine != null
                && !scopes.isEmpty()
                && routine.scope(scopes.get(0)).unit().equals(global.declared().unit());
    }

    /** What has been declared up to the frame's line. A later one hides an earlier one of its name. */
    private List<Declared> declared() {
        Move.SourceLine line = frame.line();
        if (routine == null || line == null || scopes.isEmpty()) {
            return List.of();
        }
        Routine code = routine;
        List<Declared> all = new ArrayList<>();
        List<Declarations.Local> locals = code.declarations.locals();
        for (int i = 0; i < locals.size(); i++) {
            Declarations.Local local = locals.get(i);
            int number = i;
            if (scopes.contains(local.scope()) && local.line() <= line.line()) {
                int nesting = code.scopesAround(local.scope()).size();
                all.add(new Declared(local.name(), nesting, local.line(), () -> value(code, number, line)));
            }
        }
        for (ProgramIndex.Global global : index.globals()) {
            Declarations.Global declared = global.declared();
            if (!declared.function().isEmpty()
                    && declared.function().equals(line.function())
                    && declared.line() <= line.line()
                    && declared.line()
                            >= code.scope(scopes.get(scopes.size() - 1)).line()
                    && (isOfThisUnit(global) || declared.external())) {
                List<Integer> around = blocksAround(code, declared.line());
                if (scopes.containsAll(around)) {
                    all.add(new Declared(
                            declared.name(), Math.max(1, around.size()), declared.line(), () -> value(global)));
                }
            }
        }
        all.sort(Comparator.comparingInt(Declared::nesting).thenComparingInt(Declared::line));
        return all;
    }

    /** Clang does not say which block declares a static local, so that is the block of the next line which has code. */
    private List<Integer> blocksAround(Routine code, int declaration) {
        int body = scopes.get(scopes.size() - 1);
        return code.rows().stream()
                .flatMap(row -> Stream.ofNullable(row.line()))
                .filter(line -> line.line() >= declaration
                        && code.scopesAround(line.scope()).contains(body))
                .min(Comparator.comparingInt(Move.SourceLine::line))
                .map(next -> code.scopesAround(next.scope()).stream()
                        .filter(scope -> code.scope(scope).line() <= declaration)
                        .toList())
                .orElse(List.of());
    }

    private Value value(Routine code, int number, Move.SourceLine line) {
        Declarations.Local local = code.declarations.locals().get(number);
        Type type = Type.of(code.declarations.types(), local.type(), this::length);
        DebugProcedure.Frame layout = code.frame;
        if (layout == null) {
            return new Value.Missing(type, OPTIMIZED);
        }
        List<DebugProcedure.Slot> slots = layout.slots().stream()
                .filter(slot -> slot.local() == number && Objects.equals(slot.inlinedAt(), line.inlinedAt()))
                .toList();
        if (slots.size() != 1) {
            return new Value.Missing(
                    type, slots.isEmpty() ? "it has no place in memory" : "its function is inlined twice on one line");
        }
        // In a loop, the slot still has the value of the last round.
        if (frame.beginning()
                && local.line() == line.line()
                && code.scope(local.scope()).parent() != 0) {
            return new Value.Missing(type, "not assigned yet");
        }
        return Values.orMissing(type, () -> {
            long address = SourceFrame.base(layout, frame.call().stackPointer())
                    + slots.get(0).offset();
            for (int i = 0; i < slots.get(0).indirections(); i++) {
                address = values.number(
                                new Value.Stored(type.pointer(values.pointerBytes()), index.mainSpace(), address, true))
                        .longValue();
            }
            return new Value.Stored(type, index.mainSpace(), address, true);
        });
    }

    private long length(String holder) {
        try {
            return last(declared(), holder)
                    .map(value -> values.number(value).longValue())
                    .orElse(-1L);
        } catch (Unavailable e) {
            return -1;
        }
    }

    private Value value(ProgramIndex.Global global) {
        Type type = global.type();
        DebugInfo.Datum datum = global.datum();
        Long constant = global.declared().constant();
        if (datum != null && datum.size() >= type.size()) {
            AddressSpace space = index.machine.addressSpace(datum.space()).orElseThrow();
            return new Value.Stored(type, space, datum.address(), type.is("const"));
        }
        return constant != null && type.size() <= Long.BYTES
                ? new Value.Constant(type, constant, null)
                : new Value.Missing(type, "optimized out");
    }
}
