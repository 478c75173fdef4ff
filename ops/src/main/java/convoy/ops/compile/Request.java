package convoy.ops.compile;

import convoy.common.frontend.Clang;
import convoy.common.job.CodeOptions;
import convoy.common.job.LinkOptions;
import convoy.common.job.LlvmOptions;
import convoy.common.job.MachineFiles;
import convoy.common.job.OptimizationLevel;
import convoy.common.operation.OperationSearchPath;
import convoy.common.operation.OperationSet;
import convoy.common.store.FileFaults;
import java.nio.file.Path;
import java.util.List;

/** One program to build for one machine. */
public record Request(MachineFiles machine, Sources sources, LinkOptions linkOptions, CodeOptions codeOptions) {
    /** With the defaults of {@code convoy cc}. */
    public static Request of(Path machine, Path... files) {
        return of(readMachine(machine), files);
    }

    public static Request of(MachineFiles machine, Path... files) {
        return new Request(
                machine, Sources.of(List.of(files)), new LinkOptions(0), CodeOptions.of(OptimizationLevel.O3));
    }

    /** Reads an ADF, and the user's operations from OpenASIP's search path or from beside it. */
    public static MachineFiles readMachine(Path adf) {
        return new MachineFiles(adf.toString(), FileFaults.read(adf), operationsFor(adf));
    }

    public static OperationSet operationsFor(Path adf) {
        return OperationSearchPath.standard().loadFor(adf);
    }

    public static OperationSet userOperations() {
        return OperationSearchPath.standard().load();
    }

    public Request with(MachineFiles other) {
        return new Request(other, sources, linkOptions, codeOptions);
    }

    public Request with(Sources other) {
        return new Request(machine, other, linkOptions, codeOptions);
    }

    public Request with(LinkOptions other) {
        return new Request(machine, sources, other, codeOptions);
    }

    public Request with(CodeOptions other) {
        return new Request(machine, sources, linkOptions, other);
    }

    /** A remark can only be placed if Clang has noted the positions. */
    public Sources sourcesForClang() {
        return codeOptions.remarks() || LlvmOptions.askForRemarks(codeOptions.llvmOptions())
                ? sources.withFlag(Clang.KEEP_POSITIONS)
                : sources;
    }

    public Request with(OptimizationLevel level) {
        return new Request(machine, sources, linkOptions, codeOptions.with(level));
    }
}
