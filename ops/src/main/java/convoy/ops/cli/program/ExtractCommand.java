package convoy.ops.cli.program;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import convoy.common.ConvoyException;
import convoy.common.Threads;
import convoy.common.frontend.Clang;
import convoy.common.frontend.ForeignIr;
import convoy.common.io.UserFiles;
import convoy.common.llvm.Extractor;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.Selection;
import convoy.common.llvm.Symbol;
import convoy.common.store.AtomicFile;
import convoy.ops.cli.console.CommandPart;
import convoy.ops.cli.console.Console;
import convoy.ops.cli.console.Overwriting;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code convoy extract}. */
@Command(
        name = "extract",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        description =
                "Takes functions, variables, aliases or blocks out of LLVM bitcode or IR. The options that select may be repeated.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  convoy extract --func fir --recursive --keep-const-init -o kernel.bc program.o",
            "  convoy extract --rfunc '^debug_' --delete -o rest.bc program.o",
            "  convoy extract --bb 'fir:for.cond;for.body' -S -o - program.o"
        })
public final class ExtractCommand extends CommandPart implements Callable<Integer> {
    /** A counted repetition is expanded when it is compiled, so nested ones multiply. */
    private static final long MAX_REPETITIONS = 100_000;

    private static final int MAX_PATTERN_LENGTH = 10_000;

    @Option(
            names = {"--func", "-func"},
            paramLabel = "NAME",
            description = "Select a function.")
    private List<String> functions = new ArrayList<>();

    @Option(
            names = {"--rfunc", "-rfunc"},
            paramLabel = "REGEX",
            description = "Select the functions whose names contain a match.")
    private List<String> functionPatterns = new ArrayList<>();

    @Option(
            names = {"--glob", "-glob"},
            paramLabel = "NAME",
            description = "Select a global variable.")
    private List<String> variables = new ArrayList<>();

    @Option(
            names = {"--rglob", "-rglob"},
            paramLabel = "REGEX",
            description = "Select global variables by an expression.")
    private List<String> variablePatterns = new ArrayList<>();

    @Option(
            names = {"--alias", "-alias"},
            paramLabel = "NAME",
            description = "Select an alias.")
    private List<String> aliases = new ArrayList<>();

    @Option(
            names = {"--ralias", "-ralias"},
            paramLabel = "REGEX",
            description = "Select aliases by an expression.")
    private List<String> aliasPatterns = new ArrayList<>();

    @Option(
            names = {"--bb", "-bb"},
            paramLabel = "FUNCTION:BLOCK[;BLOCK]",
            description = "Outline a region with one entry, and select the new function.")
    private List<String> regions = new ArrayList<>();

    @Option(
            names = {"--recursive", "-recursive"},
            description = "Also select what the selected functions call.")
    private boolean recursive;

    @Option(
            names = {"--delete", "-delete"},
            description = "Keep everything but the selection.")
    private boolean delete;

    @Option(
            names = {"--keep-const-init", "-keep-const-init"},
            description = "Keep all constants, such as strings and tables.")
    private boolean keepConstants;

    @Option(names = "-S", description = "Write IR text, as for a name that ends in .ll.")
    private boolean text;

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "OUT",
            description = "The file to write, or - for standard output.")
    private Path output = Path.of("");

    @Parameters(paramLabel = "FILE", description = "Bitcode, as from 'convoy cc -c', or IR text.")
    private Path input = Path.of("");

    @Override
    public Integer call() throws InterruptedException {
        Selection selection = selection();
        Overwriting.refuse(command(), Stream.of(input), output);
        String name = input.toString();
        if (name.endsWith(".c") || Clang.isCpp(name)) {
            throw new ConvoyException(name + ": this is source code; make bitcode of it with 'convoy cc -c'");
        }
        byte[] bitcode = ForeignIr.whole(name, UserFiles.read(input));
        byte[] result = Threads.onDeepStack("extract", () -> extract(name, bitcode, selection));
        if (output.toString().equals("-")) {
            System.out.writeBytes(result);
            System.out.flush();
        } else {
            AtomicFile.write(output, result);
        }
        return ExitCode.OK;
    }

    private byte[] extract(String name, byte[] bitcode, Selection selection) {
        try (Console console = newConsole();
                LlvmModule module = LlvmModule.parse(name, bitcode)) {
            Extractor extractor = new Extractor(module, console::print).keepConstants(keepConstants);
            if (delete) {
                extractor.delete(selection);
            } else {
                extractor.keep(selection);
            }
            module.takeDiagnostics().forEach(console::print);
            return text || output.toString().endsWith(".ll")
                    ? module.toText().getBytes(StandardCharsets.UTF_8)
                    : module.toBitcode();
        }
    }

    private Selection selection() {
        List<Selection.Symbols> symbols = new ArrayList<>();
        add(symbols, Symbol.Kind.FUNCTION, functions, functionPatterns);
        add(symbols, Symbol.Kind.VARIABLE, variables, variablePatterns);
        add(symbols, Symbol.Kind.ALIAS, aliases, aliasPatterns);
        if (symbols.isEmpty() && regions.isEmpty()) {
            throw wrong("nothing is selected; give --func, --rfunc, --glob, --rglob, --alias, --ralias or --bb");
        }
        return new Selection(symbols, regions.stream().map(this::region).toList(), recursive);
    }

    private static void add(
            List<Selection.Symbols> symbols, Symbol.Kind kind, List<String> names, List<String> patterns) {
        names.forEach(name -> symbols.add(Selection.Symbols.named(kind, name)));
        patterns.forEach(pattern -> symbols.add(new Selection.Symbols(kind, pattern, compile(pattern))));
    }

    /** RE2 knows POSIX's classes, as LLVM's tools do, and takes linear time. */
    private static Predicate<String> compile(String expression) {
        double repetitions = 1;
        for (var count = Pattern.compile("(\\d+),?\\}").matcher(expression); count.find(); ) {
            repetitions *= Math.max(1, Double.parseDouble(count.group(1)));
        }
        if (expression.length() > MAX_PATTERN_LENGTH || repetitions > MAX_REPETITIONS) {
            throw new ConvoyException("bad regular expression '" + expression + "': it is too large");
        }
        try {
            Pattern pattern = Pattern.compile(expression);
            return name -> pattern.matcher(name).find();
        } catch (PatternSyntaxException e) {
            throw new ConvoyException("bad regular expression '" + expression + "': " + e.getDescription(), e);
        }
    }

    /** The last colon divides, since the names of Objective-C's methods have colons of their own. */
    private Selection.Blocks region(String spelling) {
        int colon = spelling.lastIndexOf(':');
        List<String> blocks = Arrays.stream(spelling.substring(colon + 1).split(";"))
                .filter(name -> !name.isEmpty())
                .toList();
        if (colon < 1 || blocks.isEmpty()) {
            throw wrong("--bb takes FUNCTION:BLOCK[;BLOCK], not '" + spelling + "'");
        }
        return new Selection.Blocks(spelling.substring(0, colon), blocks);
    }
}
