package convoy.backend.verify;

import static java.util.Objects.requireNonNull;

import convoy.backend.allocate.Superblock;
import convoy.backend.emit.FunctionCode;
import convoy.backend.flow.CodeAddresses;
import convoy.backend.flow.Exit;
import convoy.backend.flow.FunctionPlan;
import convoy.backend.flow.MachineInstr;
import convoy.backend.mir.Block;
import convoy.backend.mir.Call;
import convoy.backend.mir.InlineAssembly;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Proves that an assembled function consists of its superblocks' code, and that its local addresses are the places that
 * the other checks took them for.
 *
 * <p>It requires the superblocks in layout order, with the {@link AllocationChecker} satisfied. It guarantees
 * that every jump, return address, label of a jump table and hardware loop lands where the MIR's edge goes, and that
 * whatever runs off the end of a superblock, or returns there from a call, finds the right one next.
 */
final class AssemblyChecker {
    /** A superblock's code, and where it must start. */
    private record Placed(SuperblockCode piece, int start) {}

    private final List<SuperblockCode> pieces;
    private final FunctionCode code;
    private final FunctionPlan plan;
    private final MirFunction function;
    private final Map<Superblock, Placed> placed = new HashMap<>();
    private final List<String> problems = new ArrayList<>();

    AssemblyChecker(List<SuperblockCode> pieces, FunctionCode code) {
        this.pieces = pieces;
        this.code = code;
        plan = pieces.get(0).sequence().dependences().plan;
        function = plan.allocation.superblocks().function;
    }

    List<String> problems() {
        List<Instruction> expected = new ArrayList<>();
        for (SuperblockCode piece : pieces) {
            placed.put(piece.superblock(), new Placed(piece, expected.size()));
            expected.addAll(piece.instructions());
            Node call = Superblock.callEnding(piece.superblock().tail());
            InlineAssembly assembly =
                    call == null ? null : call.detail(Call.class).assembly();
            if (assembly != null) {
                expected.addAll(assembly.placedAt(function.name, expected.size()));
            }
        }
        if (!pieces.get(0).superblock().head().equals(function.entry())) {
            problems.add("the function does not start with its entry");
        }
        for (int i = 0; i < pieces.size(); i++) {
            checkEnd(
                    pieces.get(i),
                    i + 1 < pieces.size() ? pieces.get(i + 1).superblock().head() : null);
            Block head = pieces.get(i).superblock().head();
            if (head.label != null
                    && code.labels().getOrDefault(head.label, -1)
                            != placed(pieces.get(i).superblock()).start) {
                problems.add("the label of " + head + " lies elsewhere");
            }
        }
        if (!code.jumpTables().equals(function.jumpTables)) {
            problems.add("the jump tables are not those of the MIR");
        }
        compare(expected);
        return problems;
    }

    /** A fall, the start of a hardware loop and the return from a call all lead to the next instruction. */
    private void checkEnd(SuperblockCode piece, @Nullable Block next) {
        List<MachineInstr> instrs = piece.sequence().instrs();
        Exit exit = instrs.get(instrs.size() - 1).exit();
        Block tail = piece.superblock().tail();
        Superblock target = exit.target();
        Block successor = Superblock.callEnding(tail) != null
                ? tail.successors.get(0)
                : target != null && exit.address() < 0 ? target.head() : null;
        if (successor != null && !successor.equals(next)) {
            problems.add(piece.superblock() + " runs on into " + next + " instead of " + successor);
        }
    }

    private void compare(List<Instruction> expected) {
        List<Instruction> actual = code.instructions();
        for (int address = 0; address < Math.max(expected.size(), actual.size()); address++) {
            Instruction wanted =
                    address < expected.size() ? expected.get(address).withReferences(this::meant) : Instruction.EMPTY;
            if (address >= actual.size() || !wanted.equals(actual.get(address))) {
                problems.add("instruction " + address + " of the assembled code is not " + wanted);
                return;
            }
        }
    }

    /** What a reference must have become. A loop's length is taken from its code, not from the record of it. */
    private Constant meant(Constant.Reference reference) {
        if (!reference.symbol().equals(CodeAddresses.SYMBOL)) {
            return reference;
        }
        int number = (int) reference.addend();
        CodeAddresses.Place target = plan.addresses.get(number);
        if (plan.addresses.loopLength(number).isPresent()) {
            return new Constant.Literal(
                    placed(target.superblock()).piece.exitCycles().get(0));
        }
        long address = addressOf(target);
        if (address >= code.instructions().size()) {
            problems.add("the address of " + target.superblock() + " lies outside the function");
        }
        return reference.relative()
                ? new Constant.Literal(address - addressOf(plan.addresses.jumpTo(number)))
                : new Constant.Reference(
                        function.name,
                        address,
                        reference.addressBits(),
                        reference.shift(),
                        reference.fieldBits(),
                        false,
                        0);
    }

    private long addressOf(CodeAddresses.Place place) {
        return placed(place.superblock()).start + (long) place.offset();
    }

    private Placed placed(Superblock superblock) {
        return requireNonNull(placed.get(superblock));
    }
}
