package convoy.explore.design;

import static convoy.explore.design.Mutation.Kind.FEWER_UNITS;
import static convoy.explore.design.Mutation.Kind.MORE_UNITS;
import static convoy.explore.design.Mutation.Kind.NEW_OPERATION;
import static convoy.explore.design.Mutation.Kind.PLACEMENT;

import convoy.common.ConvoyException;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.UnitOperation;
import convoy.explore.machine.Latencies;
import convoy.explore.machine.OperationKind;
import convoy.explore.machine.Operations;
import convoy.explore.machine.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;

/** Changes to which units there are, and to which operations they have. */
final class UnitMutations {
    /** A block RAM has two. */
    private static final int MEMORY_PORTS = 2;

    /** An operation is one of a unit's busy ones from this share of its triggers on. */
    private static final double HOT = 0.15;

    /** A share of the cycles that is not worth a trial. */
    private static final double NEGLIGIBLE = 0.003;

    private final DesignPoint point;
    private final Sketch sketch;
    private final Palette palette;
    private final List<Mutation> found = new ArrayList<>();

    private UnitMutations(DesignPoint point) {
        this.point = point;
        sketch = point.sketch();
        palette = Palette.of(sketch.machine());
    }

    /** {@code survey} is a machine with every base operation, which shows the ones that the programs can use. */
    static List<Mutation> of(DesignPoint point, DesignPoint survey) {
        UnitMutations mutations = new UnitMutations(point);
        mutations.addMissing(survey);
        for (FunctionUnit unit : point.machine().functionUnits()) {
            if (unit.operations().stream().noneMatch(each -> mutations.sketch.isFixed(unit, each.name()))) {
                mutations.copyOrMerge(unit);
                unit.operations().forEach(operation -> mutations.place(unit, operation));
            }
        }
        return mutations.found;
    }

    private void add(Mutation.Kind kind, String description, double promise, UnaryOperator<Sketch> edit) {
        found.add(new Mutation(kind, description, promise, edit));
    }

    private void addMissing(DesignPoint survey) {
        for (String name : palette.optional()) {
            double use = survey.use(name) * survey.cycles() / point.cycles();
            if (use * Mix.cyclesSaved(sketch, name) > NEGLIGIBLE && !sketch.has(name)) {
                addOperation(name, Math.min(0.5, 0.4 * use * Mix.cyclesSaved(sketch, name)));
            }
        }
        palette.select().stream().filter(name -> !sketch.has(name)).forEach(name -> addOperation(name, 0.005));
    }

    private void addOperation(String name, double promise) {
        add(NEW_OPERATION, "add " + name, promise, each -> {
            Sketch grown = each.edited(machine -> Operations.add(machine, each.known(), new Operations.Wanted(name)));
            return Timing.forPeriod(grown, each.cost().delay(), List.of(name));
        });
    }

    private double use(FunctionUnit unit, UnitOperation operation) {
        return point.activity().ofOperation(unit.name(), operation.name());
    }

    private String family(FunctionUnit unit) {
        return sketch.kind(unit.operations().get(0).name()).unit();
    }

    /** Whether the unit could take the operation without a second memory port or a divider among its adders. */
    private boolean suits(FunctionUnit unit, FunctionUnit like) {
        return !unit.equals(like)
                && !unit.operations().isEmpty()
                && unit.operations().stream().noneMatch(each -> sketch.isFixed(unit, each.name()))
                && (unit.addressSpace() == null) == (like.addressSpace() == null);
    }

    private void copyOrMerge(FunctionUnit unit) {
        if (unit.operations().isEmpty()) {
            return;
        }
        double busy = point.activity().ofUnit(unit.name());
        List<UnitOperation> hot = unit.operations().stream()
                .filter(each -> use(unit, each) > HOT * busy)
                .toList();
        long alike = sketch.machine().functionUnits().stream()
                .filter(other -> suits(other, unit))
                .count();
        if (!hot.isEmpty() && (unit.addressSpace() == null || alike + 1 < MEMORY_PORTS)) {
            add(MORE_UNITS, "copy the busy operations of " + unit.name(), 0.2 * busy * busy, withUnit(unit, hot));
            for (UnitOperation operation : hot) {
                if (unit.addressSpace() == null && unit.operations().size() > 1) {
                    add(
                            MORE_UNITS,
                            "give " + unit.name() + "." + operation.name() + " a unit of its own",
                            0.3 * busy * Math.min(use(unit, operation), busy - use(unit, operation)),
                            each -> without(withUnit(unit, List.of(operation)).apply(each), unit, operation));
                }
            }
        }
        sketch.machine().functionUnits().stream()
                .filter(other -> suits(other, unit))
                .min(Comparator.<FunctionUnit, Boolean>comparing(
                                other -> !family(other).equals(family(unit)))
                        .thenComparingDouble(other -> point.activity().ofUnit(other.name())))
                .ifPresent(heir -> add(
                        FEWER_UNITS,
                        "merge " + unit.name() + " into " + heir.name(),
                        -0.3 * busy * (0.2 + point.activity().ofUnit(heir.name())),
                        each -> merged(each, unit, heir)));
    }

    private UnaryOperator<Sketch> withUnit(FunctionUnit model, List<UnitOperation> operations) {
        return each -> each.edited(machine -> {
            String name = Units.freeName(machine, family(model));
            Machine grown = Units.add(
                    machine,
                    each.known(),
                    name,
                    operations.stream().map(UnitMutations::wanted).toList());
            return model.addressSpace() == null ? grown : Units.useSpace(grown, name, model.addressSpace());
        });
    }

    private static Sketch merged(Sketch sketch, FunctionUnit unit, FunctionUnit heir) {
        Sketch result = sketch;
        for (UnitOperation operation : unit.operations()) {
            if (!Trimming.hasAnother(sketch, unit, operation.name())) {
                result = with(result, heir, operation);
            }
        }
        return result.edited(machine -> Units.remove(machine, unit.name()));
    }

    private void place(FunctionUnit unit, UnitOperation operation) {
        String name = unit.name() + "." + operation.name();
        double use = use(unit, operation);
        double busy = point.activity().ofUnit(unit.name());
        OperationKind kind = sketch.kind(operation.name());
        if (Trimming.hasAnother(sketch, unit, operation.name())) {
            add(FEWER_UNITS, "remove " + name, -0.15 * use, each -> {
                if (!Trimming.hasAnother(each, unit, operation.name())) {
                    throw new ConvoyException(name + " is the last of its kind");
                }
                return without(each, unit, operation);
            });
        } else if (!palette.essential().contains(operation.name())
                && !palette.fixedShifts().contains(operation.name())) {
            add(
                    FEWER_UNITS,
                    "remove " + name,
                    -0.5 * use * Mix.cyclesSaved(sketch, operation.name()),
                    each -> without(each, unit, operation));
        }
        for (FunctionUnit other : sketch.machine().functionUnits()) {
            if (use > 0
                    && suits(other, unit)
                    && other.operation(operation.name()).isEmpty()
                    && (kind == OperationKind.ARITHMETIC || family(other).equals(kind.unit()))) {
                double idle = 1 - point.activity().ofUnit(other.name());
                add(
                        PLACEMENT,
                        "copy " + name + " to " + other.name(),
                        0.25 * use * busy * idle,
                        each -> with(each, other, operation));
                add(
                        PLACEMENT,
                        "move " + name + " to " + other.name(),
                        0.25 * use * (busy - use - (1 - idle)),
                        each -> without(with(each, other, operation), unit, operation));
            }
        }
    }

    private static Sketch with(Sketch sketch, FunctionUnit unit, UnitOperation operation) {
        return sketch.edited(machine -> Operations.addTo(machine, sketch.known(), unit.name(), wanted(operation)));
    }

    private static Sketch without(Sketch sketch, FunctionUnit unit, UnitOperation operation) {
        return sketch.edited(machine -> Operations.removeFrom(machine, unit.name(), operation.name()));
    }

    private static Operations.Wanted wanted(UnitOperation operation) {
        return new Operations.Wanted(operation.name(), operation.writes().isEmpty() ? null : Latencies.of(operation));
    }
}
