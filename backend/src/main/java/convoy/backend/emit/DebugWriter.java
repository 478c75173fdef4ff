package convoy.backend.emit;

import convoy.backend.flow.FunctionPlan;
import convoy.backend.mir.MirFunction;
import convoy.common.debug.DebugProcedure;
import convoy.common.debug.DebugUnit;
import convoy.common.llvm.ir.IrDebugInfo;
import convoy.common.llvm.ir.IrFunction;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the debug information of an object. It only looks at the code, which is complete by then. */
public final class DebugWriter {
    private final @Nullable IrDebugInfo source;
    private final List<DebugProcedure> procedures = new ArrayList<>();

    public DebugWriter(@Nullable IrDebugInfo source) {
        this.source = source;
    }

    public void add(IrFunction function, FunctionPlan plan, FunctionCode code) {
        if (source != null) {
            List<IrDebugInfo.Home> homes = source.homes().get(function.name());
            boolean hasLines = function.blocks().stream().flatMap(List::stream).anyMatch(each -> each.line() != null);
            boolean unoptimized = plan.function().inSourceOrder && (homes != null || !hasLines);
            procedures.add(new DebugProcedure(
                    function.name(),
                    !unoptimized,
                    homes != null && unoptimized ? frame(homes, plan, code) : null,
                    NamedAccesses.of(function)));
        }
    }

    /** An encoded {@link DebugUnit}, or nothing without {@code -g}. */
    public byte[] encode() {
        return source == null ? new byte[0] : new DebugUnit(source.declarations(), procedures).encode();
    }

    private static DebugProcedure.Frame frame(List<IrDebugInfo.Home> homes, FunctionPlan plan, FunctionCode code) {
        MirFunction function = plan.function();
        List<DebugProcedure.Slot> slots = new ArrayList<>();
        for (IrDebugInfo.Home home : homes) {
            MirFunction.StackObject object = function.stackObjects.get(home.address());
            if (object != null && plan.frame().holds(object.slot())) {
                slots.add(new DebugProcedure.Slot(
                        home.local(),
                        home.inlinedAt(),
                        plan.frame().offsetOf(object.slot()),
                        (object.indirect() ? 1 : 0) + (home.indirect() ? 1 : 0)));
            }
        }
        boolean realigned =
                function.frameAlignment > plan.machine.target.convention().stackAlignment();
        return new DebugProcedure.Frame(
                plan.frame().size(), realigned ? function.frameAlignment : 1, slots, LineRows.of(plan, code));
    }
}
