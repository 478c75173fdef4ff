package convoy.common.sim;

import convoy.common.machine.Bus;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Guard;
import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.UnitOperation;
import convoy.common.operation.OperationSet;
import convoy.common.program.Bits;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Program;
import convoy.common.program.Terminal;
import convoy.common.program.legality.Legality;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A seeded, legal program that computes nothing in particular and jumps about. It may never end. */
public final class RandomProgram {
    /** These could stop a run with an error that is not what the program is for. */
    private static final Pattern MAY_FAIL = Pattern.compile("a?(ld|st)(?!dout).*|(div|mod|rem)u?(64)?");

    private final Machine machine;
    private final MachineIndex index;
    private final Legality legality;
    private final SplittableRandom random;
    private final List<Instruction> code = new ArrayList<>();

    private RandomProgram(Machine machine, long seed) {
        this.machine = machine;
        index = new MachineIndex(machine);
        legality = Legality.of(machine, OperationSet.BASE);
        random = new SplittableRandom(seed);
    }

    public static Program of(Machine machine, long seed, int length) {
        RandomProgram generator = new RandomProgram(machine, seed);
        while (generator.code.size() < length) {
            generator.addInstruction(length);
        }
        return new Program(
                generator.code, List.of(new Program.CodeLabel("main", 0)), List.of(), List.of(), List.of(), null);
    }

    private void addInstruction(int length) {
        code.add(Instruction.EMPTY);
        if (!machine.immediateUnits().isEmpty() && random.nextInt(4) == 0) {
            Terminal.ImmediateRegister register = new Terminal.ImmediateRegister(
                    pick(machine.immediateUnits()).name(), 0);
            Constant value = new Constant.Literal(random.nextInt() >> random.nextInt(32));
            keepIfLegal(new Instruction(List.of(), List.of(new Instruction.LongImmediate(register, value))));
        }
        if (code.size() % 16 == 0 && code.size() + 8 < length) {
            Terminal target =
                    new Terminal.ShortImmediate(new Constant.Literal(16L * random.nextInt(Math.min(length, 127) / 16)));
            FunctionUnit control = machine.controlUnit().unit();
            Terminal jump = new Terminal.UnitPort(
                    control.name(),
                    control.operation("jump").orElseThrow().portOf(1).orElseThrow(),
                    "jump");
            int bus = random.nextInt(machine.buses().size());
            Instruction current = code.remove(code.size() - 1);
            Instruction jumping = new Instruction(List.of(new Move(bus, guard(bus, 0.9), target, jump)), List.of());
            code.add(legality.loadProblems(jumping).isEmpty() ? jumping : current);
            return;
        }
        for (int attempt = 0; attempt < 3 * machine.buses().size(); attempt++) {
            int bus = random.nextInt(machine.buses().size());
            Instruction current = code.get(code.size() - 1);
            List<Move> moves = new ArrayList<>(current.moves());
            moves.add(new Move(bus, guard(bus, 0.3), source(machine.buses().get(bus)), destination()));
            keepIfLegal(new Instruction(moves, current.immediates()));
        }
    }

    private void keepIfLegal(Instruction candidate) {
        Instruction before = code.set(code.size() - 1, candidate);
        List<String> problems = legality.check("main", code.subList(Math.max(0, code.size() - 12), code.size()));
        if (problems.stream().anyMatch(problem -> !problem.contains("delay slots run past"))) {
            code.set(code.size() - 1, before);
        }
    }

    private @Nullable Guard guard(int bus, double chance) {
        List<Guard> guards = machine.buses().get(bus).guards();
        return guards.isEmpty() || random.nextDouble() >= chance ? null : pick(guards);
    }

    private Terminal source(Bus bus) {
        FunctionUnit unit = pick(machine.functionUnits());
        return switch (random.nextInt(6)) {
            case 0, 1 ->
                new Terminal.ShortImmediate(new Constant.Literal(Bits.extend(
                        random.nextLong() >> random.nextInt(64), bus.immediateWidth(), bus.signExtendsImmediates())));
            case 2 -> register();
            case 3 ->
                machine.immediateUnits().isEmpty()
                        ? register()
                        : new Terminal.ImmediateRegister(
                                pick(machine.immediateUnits()).name(), 0);
            default ->
                new Terminal.UnitPort(
                        unit.name(), unit.ports().get(unit.ports().size() - 1).name(), null);
        };
    }

    private Terminal destination() {
        FunctionUnit unit = pick(machine.functionUnits());
        UnitOperation operation = pick(unit.operations());
        String port = pick(operation.bindings()).port();
        boolean usable = index.port(unit.name(), port).inputSocket() != null
                && !MAY_FAIL.matcher(operation.name()).matches();
        return usable && random.nextInt(5) > 0
                ? new Terminal.UnitPort(unit.name(), port, operation.name())
                : register();
    }

    private Terminal register() {
        RegisterFile file = pick(machine.registerFiles());
        int low = random.nextInt(Math.min(file.size(), 6));
        return new Terminal.Register(file.name(), random.nextInt(4) > 0 ? low : file.size() - 1 - low);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
