package convoy.ops.compile;

import convoy.common.ConvoyException;
import convoy.common.job.CodeOptions;
import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.common.job.LinkOptions;
import convoy.common.job.MachineFiles;
import convoy.common.job.OptimizationLevel;
import convoy.common.job.Progress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * A link that is put together step by step, in the manner of LLVM's {@code LTOCodeGenerator}. It can be run any number
 * of times, with changes in between. Not thread-safe; many sessions may share a {@link Compiler}.
 */
public final class LinkSession {
    private final Compiler compiler;
    private final List<Job.Module> modules = new ArrayList<>();
    private Request settings;
    private Consumer<Diagnostic> handler = diagnostic -> {};

    LinkSession(Compiler compiler, MachineFiles machine) {
        this.compiler = compiler;
        this.settings = Request.of(machine);
    }

    /** Gets every error, warning, remark and note from now on, on the caller's thread. Errors are thrown as well. */
    public LinkSession onDiagnostic(Consumer<Diagnostic> other) {
        handler = other;
        return this;
    }

    /** Reads files of any kind that {@code cc} takes. Sources are compiled now, with the options set so far. */
    public LinkSession add(Sources sources) throws InterruptedException {
        modules.addAll(reporting(() -> compiler.prepare(settings.with(sources), handler, Progress.NONE))
                .modules());
        return this;
    }

    public LinkSession add(Path... files) throws InterruptedException {
        return add(Sources.of(List.of(files)));
    }

    /** The name is for messages, and for telling the module's local symbols from those of others. */
    public LinkSession add(String name, byte[] bitcodeOrText) throws InterruptedException {
        modules.add(reporting(() -> compiler.vet(name, bitcodeOrText)));
        return this;
    }

    /** Puts a module in the place of all that were added. The options stay. */
    public LinkSession replace(String name, byte[] bitcodeOrText) throws InterruptedException {
        add(name, bitcodeOrText);
        modules.subList(0, modules.size() - 1).clear();
        return this;
    }

    /** Keeps symbols visible and alive. {@link SymbolList} reads them from a file. */
    public LinkSession preserve(Collection<String> symbols) {
        return linkOptions(options -> options.keeping(symbols));
    }

    public LinkSession preserve(String... symbols) {
        return preserve(List.of(symbols));
    }

    public LinkSession internalize(boolean on) {
        return linkOptions(options -> options.withInternalize(on));
    }

    public LinkSession partitions(int count) {
        return linkOptions(options -> options.withPartitions(count));
    }

    /** Has {@link JobResult#temporaries} hold each partition's IR. */
    public LinkSession saveTemporaries(boolean on) {
        return linkOptions(options -> options.withTemporaries(on));
    }

    public LinkSession linkOptions(UnaryOperator<LinkOptions> change) {
        settings = settings.with(change.apply(settings.linkOptions()));
        return this;
    }

    public LinkSession level(OptimizationLevel level) {
        return codeOptions(options -> options.with(level));
    }

    public LinkSession disable(CodeOptions.Step... steps) {
        return codeOptions(options -> options.without(List.of(steps)));
    }

    /** As {@code -mllvm}. They touch no other session. Throws if LLVM does not know one, or a job may not carry it. */
    public LinkSession llvmOptions(String... options) throws InterruptedException {
        OptionCheck.llvmOptions(List.of(options));
        return codeOptions(present -> present.withLlvmOptions(List.of(options)));
    }

    public LinkSession codeOptions(UnaryOperator<CodeOptions> change) {
        settings = settings.with(change.apply(settings.codeOptions()));
        return this;
    }

    /** The merged module. */
    public byte[] bitcode(Stage stage) throws InterruptedException {
        return reporting(() -> compiler.merge(job(), stage, handler));
    }

    public String text(Stage stage) throws InterruptedException {
        return new String(Outputs.text(bitcode(stage)), StandardCharsets.UTF_8);
    }

    /** What {@link #compile} would run, to be submitted to a cluster instead. */
    public Job job() {
        return new Job(List.copyOf(modules), settings.machine(), settings.linkOptions(), settings.codeOptions());
    }

    /** Generates the code in this process. {@link Outputs} writes the result to files. */
    public JobResult compile() throws InterruptedException {
        JobResult result = compiler.run(job(), Progress.NONE);
        result.diagnostics().forEach(handler);
        return result.orThrow();
    }

    @FunctionalInterface
    private interface Work<T> {
        T run() throws InterruptedException;
    }

    private <T> T reporting(Work<T> work) throws InterruptedException {
        try {
            return work.run();
        } catch (ConvoyException e) {
            handler.accept(Diagnostic.of("", e));
            throw e;
        }
    }
}
