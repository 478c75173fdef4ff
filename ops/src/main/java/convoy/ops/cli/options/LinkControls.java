package convoy.ops.cli.options;

import convoy.common.job.CodeOptions;
import convoy.common.job.LinkOptions;
import convoy.common.job.LlvmOptions;
import convoy.ops.compile.SymbolList;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Option;

/** The options that steer the link and LLVM's passes. */
final class LinkControls {
    private final Set<CodeOptions.Step> disabled = EnumSet.noneOf(CodeOptions.Step.class);

    @Option(
            names = {"-k", "--keep-symbols"},
            split = ",",
            paramLabel = "NAME",
            description = "Keep these symbols even if nothing uses them.")
    private List<String> keep = new ArrayList<>();

    @Option(names = "--keep-file", paramLabel = "FILE", description = "Keep the symbols that the file lists.")
    private List<Path> keepFiles = new ArrayList<>();

    @Option(
            names = {"--disable-internalize", "--no-internalize"},
            description = "Keep every external symbol.")
    private boolean keepAll;

    @Option(
            names = "-mllvm",
            paramLabel = "OPTION",
            description = "Pass an option to LLVM's passes and code generator.")
    private List<String> llvmOptions = new ArrayList<>();

    @Option(names = "--disable-inlining", description = "Inline only what is marked always_inline.")
    void disableInlining(boolean given) {
        disable(CodeOptions.Step.INLINING, given);
    }

    @Option(names = "--disable-gvn-loadpre", description = "Leave partly redundant loads in place.")
    void disableLoadPre(boolean given) {
        disable(CodeOptions.Step.LOAD_PRE, given);
    }

    @Option(
            names = {"--disable-vectorization", "--disable-lto-vectorization"},
            description = "Do not vectorize.")
    void disableVectorization(boolean given) {
        disable(CodeOptions.Step.VECTORIZATION, given);
    }

    @Option(names = "--disable-verify", description = "Do not verify the IR after optimization.")
    void disableVerification(boolean given) {
        disable(CodeOptions.Step.VERIFICATION, given);
    }

    private void disable(CodeOptions.Step step, boolean given) {
        if (given) {
            disabled.add(step);
        }
    }

    void validate() {
        LlvmOptions.check(llvmOptions);
    }

    LinkOptions apply(LinkOptions options) {
        List<String> names = new ArrayList<>(keep);
        keepFiles.forEach(file -> names.addAll(SymbolList.read(file)));
        return options.keeping(names).withInternalize(!keepAll);
    }

    CodeOptions apply(CodeOptions options) {
        return options.without(disabled).withLlvmOptions(llvmOptions);
    }

    List<Path> files() {
        return keepFiles;
    }
}
