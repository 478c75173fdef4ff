package convoy.backend;

import convoy.backend.emit.FunctionCode;
import convoy.backend.flow.FunctionPlan;
import convoy.backend.plugin.Target;
import convoy.backend.verify.ScheduleChecker;
import convoy.backend.verify.SuperblockCode;
import convoy.common.job.CodeModel;
import convoy.common.job.CodeOptions;
import convoy.common.job.OptimizationLevel;
import convoy.common.llvm.LlvmModule;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** A function as the compiler showed it to the checker, which accepted it. */
record CheckedFunction(Target target, List<SuperblockCode> pieces, FunctionCode code) {
    static List<CheckedFunction> compile(String functions, Target target, OptimizationLevel level) {
        List<CheckedFunction> checked = new ArrayList<>();
        ScheduleChecker recorder = new ScheduleChecker(target) {
            @Override
            public List<String> check(List<SuperblockCode> pieces, FunctionCode code) {
                checked.add(new CheckedFunction(target, pieces, code));
                return super.check(pieces, code);
            }
        };
        String text = "target datalayout = \"e-p:32:32\"\n" + functions;
        try (LlvmModule module = LlvmModule.parse("test.ll", text.getBytes(StandardCharsets.UTF_8))) {
            Backend.generate(
                    module,
                    target,
                    recorder,
                    CodeOptions.of(level).withoutPasses(CodeOptions.GROWING_PASSES),
                    new CodeModel(12, 12),
                    unused -> {},
                    PassListener.NONE);
        }
        return checked;
    }

    FunctionPlan plan() {
        return pieces.get(0).sequence().dependences().plan;
    }
}
