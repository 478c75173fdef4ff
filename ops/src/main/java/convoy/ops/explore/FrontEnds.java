package convoy.ops.explore;

import convoy.common.Threads;
import convoy.common.frontend.Abi;
import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.job.OptimizationLevel;
import convoy.common.job.Progress;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.ops.compile.Compiler;
import convoy.ops.compile.OptionCheck;
import convoy.ops.compile.Request;
import convoy.ops.compile.Sources;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;

/** Makes jobs, and runs the front end only once for each program and each ABI. Thread-safe. */
final class FrontEnds {
    private record Input(
            Sources sources, OptimizationLevel level, Abi abi, OperationSet operations, List<String> llvmOptions) {}

    private final Compiler compiler;
    private final Consumer<Diagnostic> warnings;
    private final Map<Input, FutureTask<List<Job.Module>>> results = new ConcurrentHashMap<>();

    FrontEnds(Compiler compiler, Consumer<Diagnostic> warnings) {
        this.compiler = compiler;
        this.warnings = warnings;
    }

    /** Throws the front end's errors. */
    Job job(Request request, Machine machine) throws InterruptedException {
        Input input = new Input(
                request.sourcesForClang(),
                request.codeOptions().level(),
                Abi.of(machine, request.linkOptions().wideTypes()),
                request.machine().operations(),
                request.codeOptions().llvmOptions());
        FutureTask<List<Job.Module>> modules =
                results.computeIfAbsent(input, unused -> new FutureTask<>(() -> read(input)));
        // The first caller does the work; for the others this does nothing.
        modules.run();
        return new Job(Threads.await(modules), request.machine(), request.linkOptions(), request.codeOptions());
    }

    private List<Job.Module> read(Input input) throws InterruptedException {
        OptionCheck.llvmOptions(input.llvmOptions());
        return compiler.frontEnd(input.abi(), input.operations(), input.level())
                .read(input.sources(), warnings, Progress.NONE);
    }
}
