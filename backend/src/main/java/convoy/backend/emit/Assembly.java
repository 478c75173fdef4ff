package convoy.backend.emit;

import static java.util.Objects.requireNonNull;

import convoy.backend.allocate.Superblock;
import convoy.backend.flow.CodeAddresses;
import convoy.backend.flow.FunctionPlan;
import convoy.backend.mir.Call;
import convoy.backend.mir.InlineAssembly;
import convoy.backend.mir.Label;
import convoy.backend.mir.Node;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Joins the code of a function's superblocks and its inline assembly, and resolves the numbers of {@link
 * CodeAddresses}.
 *
 * <p>It requires the final length of every piece, and the places of relative jumps. It guarantees that each local
 * address is an offset from the function's own symbol, or a plain number, and lies inside the function.
 */
public final class Assembly {
    private final FunctionPlan plan;
    private final Map<Superblock, Integer> starts = new HashMap<>();
    private final List<Instruction> code = new ArrayList<>();

    private Assembly(FunctionPlan plan) {
        this.plan = plan;
    }

    /** {@code pieces} holds the code of each superblock, in layout order. */
    public static FunctionCode assemble(FunctionPlan plan, List<List<Instruction>> pieces) {
        return new Assembly(plan).run(pieces);
    }

    private FunctionCode run(List<List<Instruction>> pieces) {
        Map<Label, Integer> labels = new HashMap<>();
        int lastStart = 0;
        for (int i = 0; i < pieces.size(); i++) {
            Superblock superblock = plan.layout.get(i);
            lastStart = code.size();
            starts.put(superblock, lastStart);
            Optional.ofNullable(superblock.head().label).ifPresent(label -> labels.put(label, code.size()));
            code.addAll(pieces.get(i));
            Node call = Superblock.callEnding(superblock.tail());
            InlineAssembly assembly =
                    call == null ? null : call.detail(Call.class).assembly();
            code.addAll(assembly == null ? List.of() : assembly.placedAt(plan.name(), code.size()));
        }
        // Every address of the function, a return address included, must lie inside it.
        if (lastStart == code.size()) {
            code.add(Instruction.EMPTY);
        }
        List<Instruction> resolved = code.stream()
                .map(instruction -> instruction.withReferences(this::resolve))
                .toList();
        return new FunctionCode(resolved, labels, plan.allocation.superblocks().function.jumpTables, starts);
    }

    private Constant resolve(Constant.Reference reference) {
        if (!reference.symbol().equals(CodeAddresses.SYMBOL)) {
            return reference;
        }
        int number = (int) reference.addend();
        Integer loopLength = plan.addresses.loopLength(number).orElse(null);
        if (loopLength != null) {
            return new Constant.Literal(loopLength);
        }
        int address = address(plan.addresses.get(number));
        return reference.relative()
                ? new Constant.Literal(address - (long) address(plan.addresses.jumpTo(number)))
                : new Constant.Reference(
                        plan.name(),
                        address,
                        reference.addressBits(),
                        reference.shift(),
                        reference.fieldBits(),
                        false,
                        0);
    }

    private int address(CodeAddresses.Place place) {
        return requireNonNull(starts.get(place.superblock())) + place.offset();
    }
}
