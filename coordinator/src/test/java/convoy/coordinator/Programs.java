package convoy.coordinator;

import convoy.common.frontend.Abi;
import convoy.common.job.CodeOptions;
import convoy.common.job.Job;
import convoy.common.job.LinkOptions;
import convoy.common.job.MachineFiles;
import convoy.common.job.OptimizationLevel;
import convoy.common.llvm.LlvmModule;
import convoy.common.operation.OperationSet;
import convoy.common.store.FileFaults;
import convoy.coordinator.library.RuntimeLibrary;
import convoy.coordinator.link.LinkedProgram;
import convoy.coordinator.link.Linker;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;

/** Links programs written in LLVM IR. */
public final class Programs {
    private static final byte[] ADF =
            FileFaults.read(Path.of(System.getProperty("convoy.root"), "examples/machines/minimal.adf"));

    private Programs() {}

    public static Job.Module module(String name, String ir) {
        return new Job.Module(name, ir.getBytes(StandardCharsets.UTF_8));
    }

    public static Job job(Job.Module... modules) {
        return new Job(
                List.of(modules),
                new MachineFiles("m.adf", ADF, OperationSet.BASE),
                new LinkOptions(0),
                CodeOptions.of(OptimizationLevel.O3));
    }

    public static LinkedProgram link(Job.Module... modules) throws InterruptedException {
        return Linker.link(job(modules), Abi.LITTLE_32, RuntimeLibrary.of(Abi.LITTLE_32), diagnostic -> {});
    }

    public static String linkToText(Job.Module... modules) throws InterruptedException {
        try (LlvmModule module = link(modules).module()) {
            module.verify();
            return module.toText();
        }
    }
}
