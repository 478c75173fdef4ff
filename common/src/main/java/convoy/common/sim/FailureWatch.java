package convoy.common.sim;

import convoy.common.program.Instruction;
import convoy.common.program.Program;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns an abort, a trap or an unhandled signal of Convoy's C runtime into a runtime error at the call that caused it. */
final class FailureWatch implements Observer {
    /** Where the runtime ends up once no signal handler has saved the program. */
    private static final String END = "__convoy_fail";

    private static final Map<String, String> CAUSES = Map.of(
            "abort", "the program aborted",
            "raise", "the program raised a signal that has no handler",
            "__convoy_assert_failed", "the program aborted, since an assertion failed",
            "__convoy_trap", "the program reached a trap",
            "__convoy_unreachable", "the program reached code that is unreachable unless its behaviour is undefined",
            "__cxa_pure_virtual", "the program aborted, since it called a pure virtual function",
            "__cxa_deleted_virtual", "the program aborted, since it called a deleted virtual function");

    private final Processor processor;
    private final CallStack stack;
    private final Procedures procedures;
    private final Map<Integer, MicroOp> entrySteps = new HashMap<>();
    private String cause = "the program failed";
    private int caller;
    private int callerDepth = Integer.MAX_VALUE;

    FailureWatch(Processor processor, CallStack stack, Program program, Procedures procedures) {
        this.processor = processor;
        this.stack = stack;
        this.procedures = procedures;
        for (Program.CodeLabel procedure : program.procedures()) {
            String message = CAUSES.get(procedure.name());
            if (message != null) {
                entrySteps.put(procedure.address(), MicroOp.act((a, b, c) -> note(message)));
            } else if (procedure.name().equals(END)) {
                entrySteps.put(procedure.address(), MicroOp.act((a, b, c) -> fail()));
            }
        }
    }

    @Override
    public void beforeMoves(int address, Instruction instruction, List<MicroOp> transports, List<MicroOp> steps) {
        MicroOp step = entrySteps.get(address);
        if (step != null) {
            steps.add(step);
        }
    }

    /** Only a call from outside counts: a failed assertion calls {@code abort} in turn. */
    private long note(String message) {
        if (!CAUSES.containsKey(procedures.at(processor.jumpOrigin).name())) {
            cause = message;
            caller = processor.jumpOrigin;
            callerDepth = stack.depthOfCaller();
        }
        return 0;
    }

    private long fail() {
        throw Fault.ofCall(cause, caller, callerDepth);
    }
}
