package convoy.benchmarks.design;

import convoy.common.machine.Machine;
import convoy.common.machine.Socket;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import convoy.explore.design.DesignPoint;
import convoy.explore.design.Evaluator;
import convoy.explore.design.Sketch;
import convoy.explore.machine.Components;
import convoy.explore.machine.Connection;
import convoy.explore.machine.Connections;
import convoy.explore.machine.Guards;
import convoy.explore.machine.Immediates;
import convoy.explore.machine.Latencies;
import convoy.explore.machine.NewMachine;
import convoy.explore.machine.OperationKind;
import convoy.explore.machine.Operations;
import convoy.explore.machine.RegisterFiles;
import convoy.explore.measure.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * What {@code design} has to beat: machines whose every property is drawn blindly. It is given the operations that
 * {@code design} invented, and spends no trial on a machine that is too large, less than half as large as it may be, or
 * unfit for C.
 */
final class RandomSearch {
    private static final List<String> OPERATIONS = List.of(
            "mul",
            "mul mac",
            "div divu mod modu",
            "addf subf",
            "mulf",
            "gtf cif cfi",
            "ne ge geu",
            "min max abs",
            "rotl",
            "shl1add shl2add",
            "select",
            "ald32 ald16 aldu16 ald8 aldu8 ast32 ast16 ast8",
            "beq bne bgt bgtu ble bleu",
            "hwloop");

    private final Random random;
    private final OperationSet known;

    RandomSearch(long seed, OperationSet known) {
        random = new Random(seed);
        this.known = known;
    }

    /** The machines on which the programs ran. */
    List<DesignPoint> run(Evaluator evaluator, int maxLuts, int trials) throws InterruptedException {
        List<Evaluator.Pending> started = new ArrayList<>();
        while (started.size() < trials) {
            Sketch sketch = new Sketch(draw(), known);
            int luts = sketch.cost().luts();
            if (luts <= maxLuts && luts > maxLuts / 2) {
                Subject subject = evaluator.subject(sketch, "random.adf");
                if (subject.problems().isEmpty()) {
                    started.add(evaluator.start(sketch, subject));
                }
            }
        }
        List<DesignPoint> points = new ArrayList<>();
        for (Evaluator.Pending trial : started) {
            try {
                points.add(trial.await());
            } catch (Evaluator.Refused refused) {
                System.out.println("on a random machine, " + refused.getMessage());
            }
        }
        return points;
    }

    private int between(int least, int most) {
        return least + random.nextInt(most - least + 1);
    }

    private Machine draw() {
        int buses = between(2, 8);
        Machine machine = NewMachine.of(NewMachine.Words.LITTLE_ENDIAN_32, buses, 16 << between(0, 2));
        for (String group : Stream.concat(
                        OPERATIONS.stream(), known.custom().stream().map(Operation::name))
                .toList()) {
            if (random.nextBoolean()) {
                machine = with(machine, group);
            }
        }
        int loads = between(1, 3);
        machine = Latencies.set(machine, (unit, operation) -> unit.addressSpace() != null, loads);
        machine = Components.setCopies(machine, "alu", between(1, 3));
        machine = Components.setCopies(machine, "lsu", between(1, 2));
        machine = RegisterFiles.setPorts(
                machine, file -> file.width() > 1, Socket.Direction.OUTPUT, between(1, Math.min(buses, 4)));
        machine = RegisterFiles.setPorts(machine, file -> file.width() > 1, Socket.Direction.INPUT, between(1, 2));
        machine = Components.setCopies(machine, "rf", between(1, 2));
        machine = Guards.setRegisters(machine, 1 << between(0, 2));
        machine = Immediates.setShort(machine, bus -> true, 8 << between(0, 2));
        machine = NewMachine.withDelaySlots(machine, between(0, 3));
        double sparseness = 0.6 * random.nextDouble();
        return Connections.remove(
                machine,
                Connection.allOf(machine).stream()
                        .filter(each -> !each.bus().equals("B0") && random.nextDouble() < sparseness)
                        .toList());
    }

    private Machine with(Machine machine, String group) {
        Machine grown = machine;
        int later = random.nextInt(4) == 0 ? 1 : 0;
        for (String name : group.split(" ", -1)) {
            Operation operation = Operations.definition(known, name);
            Integer latency =
                    operation.outputs().isEmpty() ? null : OperationKind.defaultLatency(operation, known) + later;
            if (Operations.unitsWith(grown, name).isEmpty()) {
                grown = Operations.add(grown, known, new Operations.Wanted(name, latency));
            }
        }
        return grown;
    }
}
