package convoy.worker.backend.emit;

import static java.util.Objects.requireNonNull;

import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.worker.backend.allocate.Region;
import convoy.worker.backend.flow.CodeAddresses;
import convoy.worker.backend.flow.FunctionPlan;
import convoy.worker.backend.mir.Call;
import convoy.worker.backend.mir.InlineAssembly;
import convoy.worker.backend.mir.Label;
import convoy.worker.backend.mir.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Joins the code of a function's regions, and gives its jumps their addresses. */
public final class Assembly {
    private final FunctionPlan plan;
    private final Map<Region, Integer> starts = new HashMap<>();
    private final List<Instruction> code = new ArrayList<>();

    private Assembly(FunctionPlan plan) {
        this.plan = plan;
    }

    /** {@code pieces} holds the code of each region, in layout order. */
    public static FunctionCode assemble(FunctionPlan plan, List<List<Instruction>> pieces) {
        return new Assembly(plan).run(pieces);
    }

    private FunctionCode run(List<List<Instruction>> pieces) {
        Map<Label, Integer> labels = new HashMap<>();
        int lastStart = 0;
        for (int i = 0; i < pieces.size(); i++) {
            Region region = plan.layout.get(i);
            lastStart = code.size();
            starts.put(region, lastStart);
            Optional.ofNullable(region.head().label).ifPresent(label -> labels.put(label, code.size()));
            code.addAll(pieces.get(i));
            Node call = Region.callEnding(region.tail());
            InlineAssembly assembly =
                    call == null ? null : call.detail(Call.class).assembly();
            code.addAll(
                    assembly == null
                            ? List.of()
                            : assembly.placedAt(plan.allocation.regions().graph.name, code.size()));
        }
        // Every address of the function, a return address included, must lie inside it.
        if (lastStart == code.size()) {
            code.add(Instruction.EMPTY);
        }
        List<Instruction> resolved = code.stream()
                .map(instruction -> instruction.withReferences(this::resolve))
                .toList();
        return new FunctionCode(resolved, labels, plan.allocation.regions().graph.jumpTables);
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
                        plan.allocation.regions().graph.name,
                        address,
                        reference.addressBits(),
                        reference.shift(),
                        reference.fieldBits(),
                        false,
                        0);
    }

    private int address(CodeAddresses.Place place) {
        return requireNonNull(starts.get(place.region())) + place.offset();
    }
}
