package convoy.ops.cli.options;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Stack;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** Rewrites the spellings that Makefiles use for oacc and GCC into options that picocli can parse. */
@SuppressWarnings("JdkObsolete") // picocli hands over a Stack.
public final class CompilerDialect implements IParameterPreprocessor {
    /** What {@code --save-temps=DIR} is rewritten to. */
    public static final String TEMPORARIES = "--save-temps-in";

    /** What {@code --emit-llvm=STAGE} is rewritten to, since a file may follow a plain {@code --emit-llvm}. */
    public static final String STAGE = "--emit-llvm-stage";

    static final String CLANG_FLAG = "--clang-flag";

    private static final Pattern FOR_CLANG = Pattern.compile(
            "-W.*|-f.+|-std=.+|-w|-ansi|-pedantic(-errors)?|-MMD|-MP|-MG|-nostdinc(\\+\\+)?|-P|-C|-dM|-g0");
    private static final Pattern FOR_CLANG_WITH_VALUE =
            Pattern.compile("(-isystem|-iquote|-idirafter|-include|-imacros|-MF|-MT|-MQ|-x)(.*)");
    private static final Pattern DEBUG = Pattern.compile("-g(gdb|dwarf)?-?[1-5]?|-gline-tables-only");

    private static final Pattern REMARKS = Pattern.compile("-Rpass(|-missed|-analysis)(?:=(.+))?");
    private static final Pattern FOR_NATIVE_CLANG = Pattern.compile("-m(?!cpu=|attr=|llvm=).+|-pthread|--sysroot=.+");

    private static final Pattern INSTRUMENTS = Pattern.compile("-fsanitize=.*(address|memory|thread|dataflow|fuzzer).*"
            + "|-fsanitize-coverage.*|-fprofile-(arcs|(instr-)?generate.*)|-f(test-)?coverage(-mapping)?");

    /** These ask for what Convoy does anyway. */
    private static final Pattern IMPLIED = Pattern.compile(
            "--swfp|--force-link|--force-opt|--no-link|--enable-llvmaa"
                    + "|--print-inline-asm-warnings|--assume-adf-stackalignment|-static|-pipe|-f(no-)?(pic|PIC|pie|PIE|lto(=.*)?)");

    @Override
    public boolean preprocess(Stack<String> stack, CommandSpec command, ArgSpec unused, Map<String, Object> info) {
        // As with any C compiler, an option may be repeated and the last one counts.
        command.parser()
                .overwrittenOptionsAllowed(true)
                .toggleBooleanFlags(false)
                .allowOptionsAsOptionParameters(true);
        List<String> rewritten = new ArrayList<>();
        boolean hasFile = false;
        while (!stack.isEmpty() && !stack.peek().equals("--")) {
            hasFile |= !stack.peek().startsWith("-");
            rewrite(stack.pop(), stack, command, rewritten);
        }
        // Where nothing is run, or no file has been named yet, the words after -- are files.
        if (hasFile && !stack.isEmpty() && (rewritten.contains("--run") || rewritten.contains("--pgo"))) {
            stack.pop();
            while (!stack.isEmpty()) {
                rewritten.addAll(List.of(InputOptions.ARGUMENT, stack.pop()));
            }
        }
        Collections.reverse(rewritten);
        stack.addAll(rewritten);
        return false;
    }

    private static void rewrite(String argument, Stack<String> rest, CommandSpec command, List<String> out) {
        String name = argument.startsWith("--") ? argument.split("=", 2)[0] : argument;
        Supplier<String> value = () -> {
            if (!name.equals(argument)) {
                return argument.substring(name.length() + 1);
            }
            if (rest.isEmpty()) {
                throw new ParameterException(command.commandLine(), argument + " needs a value");
            }
            return rest.pop();
        };
        Consumer<String> toClang = flag -> out.add(CLANG_FLAG + "=" + flag);
        Matcher withValue = FOR_CLANG_WITH_VALUE.matcher(argument);
        Matcher remarks = REMARKS.matcher(argument);
        OptionSpec own = command.optionsMap().get(argument);
        if (argument.equals("-O") && (rest.isEmpty() || !rest.peek().matches("[0-3s]"))) {
            out.add("-O1");
        } else if (argument.equals("--disable-inlining")) {
            // Clang's marks outlast -c.
            out.add(argument);
            toClang.accept("-fno-inline");
        } else if (own != null) {
            out.add(argument);
            if (own.arity().min() > 0 && !rest.isEmpty()) {
                out.add(rest.pop());
            }
        } else if (IMPLIED.matcher(argument).matches()) {
            return;
        } else if (DEBUG.matcher(argument).matches()) {
            toClang.accept("-g");
            if (argument.matches("-gdwarf-[2-5]|-g1|-gline-tables-only")) {
                toClang.accept(argument);
            }
        } else if (remarks.matches()) {
            out.add("-mllvm=-pass-remarks" + remarks.group(1) + "="
                    + Objects.requireNonNullElse(remarks.group(2), "."));
        } else if (argument.matches("-fno-(tree-)?vectorize")) {
            out.add("--disable-vectorization");
        } else if (FOR_NATIVE_CLANG.matcher(argument).matches() && command.findOption("--target") != null) {
            toClang.accept(argument);
        } else if (argument.startsWith("-Wl,") || argument.startsWith("-Wa,") || argument.startsWith("-B")) {
            note(command, argument.equals("-B") ? "-B " + value.get() : argument, "no other tool is run");
        } else if (INSTRUMENTS.matcher(argument).matches()) {
            note(command, argument, "Convoy does not instrument code");
        } else if (FOR_CLANG.matcher(argument).matches()) {
            toClang.accept(argument);
        } else if (withValue.matches()) {
            toClang.accept(withValue.group(1));
            toClang.accept(withValue.group(2).isEmpty() ? value.get() : withValue.group(2));
        } else {
            switch (name) {
                // Convoy's own headers live in a cache, and a rule that named them would break when that is cleared.
                case "-MD" -> toClang.accept("-MMD");
                case "--std" -> toClang.accept("-std=" + value.get());
                case "--warning" -> toClang.accept("-W" + value.get());
                case "--isystem" -> List.of("-isystem", value.get()).forEach(toClang);
                case "--sysroot" -> toClang.accept("--sysroot=" + value.get());
                case "--emit-llvm" -> out.add(STAGE + "=" + value.get());
                case "--save-temps", "-save-temps" ->
                    out.add(name.equals(argument) ? "--save-temps" : TEMPORARIES + "=" + value.get());
                case "--plugin-cache-dir" -> out.add("--cache-dir=" + value.get());
                case "--print-resource-constraints" -> out.add("--remarks");
                case "-emit-llvm", "--no-schedule" -> out.add("--emit-llvm");
                default -> rewriteRare(argument, name, value, command, out);
            }
        }
    }

    private static void rewriteRare(
            String argument, String name, Supplier<String> value, CommandSpec command, List<String> out) {
        String remedy = OaccOptions.REFUSED.get(name);
        if (remedy != null) {
            throw new ParameterException(command.commandLine(), name + " is not supported: " + remedy);
        }
        if (OaccOptions.IGNORED_WITH_VALUE.contains(name)) {
            note(command, name + "=" + value.get(), OaccOptions.WHY_IGNORED);
        } else if (OaccOptions.IGNORED.contains(name)) {
            note(command, name, OaccOptions.WHY_IGNORED);
        } else {
            out.add(argument);
        }
    }

    private static void note(CommandSpec command, String option, String reason) {
        command.commandLine().getErr().println("convoy: note: " + option + " is ignored: " + reason);
    }
}
