package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.LlvmTools;
import convoy.common.llvm.Symbol;
import convoy.common.llvm.SymbolReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code -Dconvoy.seeds=N} makes the seeded tests longer. */
class ExtractTest {
    private static final int SEEDS = Integer.getInteger("convoy.seeds", 24);
    private static final Path FILTER = Invocation.ROOT.resolve("ops/src/test/resources/convoy/ops/extract/filter.c");

    private static final String SMALL = """
            @table = internal constant i32 7
            @other = alias i32 (i32), ptr @loop
            declare i32 @setjmp(ptr) returns_twice
            define i32 @loop(i32 %0) {
              %2 = icmp eq i32 %0, 0
              br i1 %2, label %3, label %5
            3:
              %4 = load i32, ptr @table
              br label %5
            5:
              %6 = phi i32 [ %4, %3 ], [ 1, %1 ]
              ret i32 %6
            }
            define void @frame(i32 %n) {
            grow:
              %buffer = alloca i8, i32 %n
              br label %save
            save:
              call i32 @setjmp(ptr %buffer)
              indirectbr ptr blockaddress(@frame, %target), [label %target]
            target:
              ret void
            }
            """;

    @TempDir
    Path directory;

    private Path write(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text);
    }

    private Path extract(String name, Path input, Object... options) {
        Path output = directory.resolve(name);
        Invocation.of("extract", List.of(options), "-o", output, input).succeeded();
        return output;
    }

    private Path llvmExtract(Path input, List<String> options) throws Exception {
        Invocation.ofProcess(directory, LlvmTools.path("llvm-extract"), options, "-o", "oracle.bc", input)
                .succeeded();
        return directory.resolve("oracle.bc");
    }

    private static List<String> symbols(Path file, Predicate<Symbol> wanted) throws IOException {
        try (LlvmModule module = LlvmModule.parse(file.toString(), Files.readAllBytes(file))) {
            module.verify();
            return SymbolReader.declarations(module).stream()
                    .filter(wanted)
                    .map(symbol -> symbol.name() + " " + symbol.linkage())
                    .sorted()
                    .toList();
        }
    }

    private static String run(Object... arguments) {
        return Invocation.cc("-O0", "--run", List.of(arguments)).succeeded().output();
    }

    private Path filter(String... options) {
        Path object = directory.resolve("filter.o");
        Invocation.cc("-c", "-o", object, FILTER, List.of(options)).succeeded();
        return object;
    }

    @Test
    void definesTheSameSymbolsAsLlvmExtract() throws Exception {
        for (int seed = 0; seed < SEEDS; seed++) {
            RandomModule module = new RandomModule(seed);
            Path input = write("random.ll", module.text());
            List<String> options = module.options();
            assertThat(symbols(extract("own.bc", input, options), Symbol::isDefined))
                    .as("seed %d, %s", seed, options)
                    .isEqualTo(symbols(llvmExtract(input, options), Symbol::isDefined));
        }
    }

    @Test
    void outlinedRegionsComputeWhatTheyDidBefore() throws Exception {
        StringBuilder functions = new StringBuilder();
        StringBuilder calls = new StringBuilder();
        List<String> regions = new ArrayList<>();
        List<String> simpleRegions = new ArrayList<>();
        for (int seed = 0; seed < SEEDS; seed++) {
            RandomFlow flow = new RandomFlow(seed, "f" + seed);
            // Every other function has its variables in registers, with phis.
            functions.append(flow.text().replace("(i32 %x)", seed % 2 == 0 ? "(i32 %x)" : "(i32 %x) noinline optnone"));
            calls.append("int f%1$d(int); printf(\"%%x \", f%1$d(x));\n".formatted(seed));
            List<Integer> region = flow.region();
            regions.add(flow.option(region));
            if (flow.suitsLlvmExtract(region)) {
                simpleRegions.add(flow.option(region));
            }
        }
        Path main =
                write("main.c", "#include <stdio.h>\nint main(void) { for (int x = 0; x < 40; x++) {" + calls + "} }");
        Path input;
        try (LlvmModule module = LlvmModule.parse("flows", functions.toString().getBytes(StandardCharsets.UTF_8))) {
            module.runPasses("function(mem2reg)");
            input = write("flows.ll", module.toText().replace("optnone", ""));
        }
        Path outlined = extract("outlined.bc", input, regions);
        assertThat(symbols(outlined, Symbol::isDefined)).hasSize(SEEDS);
        assertThat(run(main, outlined, extract("rest.bc", input, regions, "--delete")))
                .isEqualTo(run(main, input));
        assertThat(symbols(extract("simple.bc", input, simpleRegions), Symbol::isDefined))
                .isNotEmpty()
                .isEqualTo(symbols(llvmExtract(input, simpleRegions), Symbol::isDefined));
    }

    @Test
    void aKernelIsLiftedOutAndCompiled() throws IOException {
        Path program = filter("-g");
        Path driver = write("driver.c", """
                #include <stdio.h>
                int fir(const int *, int);
                int main(void) { printf("%d\\n", fir((int[]){10, 1}, 2)); }
                """);
        Path kernel = extract("kernel.ll", program, "--func=fir", "--recursive", "--keep-const-init");
        assertThat(run(driver, kernel)).isEqualTo("29\n");
        assertThat(kernel)
                .content()
                .contains("name: \"fir\"")
                .doesNotContain("printf", "calls_of_report", "\"report\"", "\"link\"", "\"main\"");
        assertThat(Invocation.of("extract", "--func=fir", "-S", "-o", "-", program)
                        .succeeded())
                .satisfies(result -> assertThat(result.output()).contains("define hidden i32 @fir("))
                .satisfies(result -> assertThat(result.errors()).contains("left behind: clamp, taps"));
    }

    @Test
    void aLoopWithDebugInformationIsOutlinedAndLinkedBack() throws IOException {
        Path program = filter("-g", "-fno-discard-value-names");
        String loop = "--bb=fir:for.body;for.cond";
        Path outlined = extract("loop.bc", program, loop);
        assertThat(symbols(outlined, Symbol::isDefined)).containsExactly("fir.for.cond STRONG");
        assertThat(run(outlined, extract("rest.bc", program, loop, "--delete"))).isEqualTo("1\n30\n");
    }

    @Test
    void unnamedBlocksGoByTheirNumbersInTheInput() throws IOException {
        Path output = extract("out.bc", write("small.ll", SMALL), "--bb=loop:1", "--bb=loop:%3", "--func=loop");
        assertThat(symbols(output, symbol -> true))
                .containsExactly("loop STRONG", "loop.1.split STRONG", "loop.3 STRONG", "table UNDEFINED");
    }

    @Test
    void anIndirectFunctionCountsAsAnAlias() throws IOException {
        Path input = write("indirect.ll", """
          @chosen = ifunc void (), ptr @resolve
          define ptr @resolve() { ret ptr @user }
          define void @user() { call void @chosen() ret void }
          """);
        assertThat(symbols(extract("out.bc", input, "--func=user"), symbol -> true))
                .containsExactly("chosen UNDEFINED", "user STRONG");
        assertThat(symbols(extract("out.bc", input, "--alias=chosen"), Symbol::isDefined))
                .containsExactly("chosen STRONG", "resolve STRONG");
    }

    @Test
    void anAliasBringsItsTarget() throws IOException {
        Path output = extract("out.bc", write("small.ll", "\ufeff" + SMALL.replace("\n", "\r\n")), "--alias=other");
        assertThat(symbols(output, Symbol::isDefined)).containsExactly("loop STRONG", "other STRONG");
    }

    @Test
    void aTableOfLabelsWithoutItsFunctionIsReported() throws IOException {
        Path input = write("small.ll", SMALL + "@labels = global [1 x ptr] [ptr blockaddress(@frame, %target)]");
        assertThat(Invocation.of("extract", "--glob=labels", "-S", "-o", "-", input)
                        .succeeded()
                        .errors())
                .contains("'labels' holds addresses of labels in 'frame'");
    }

    @Test
    void anInvokeBringsItsLandingPad() throws IOException {
        Path input = write("throws.ll", """
                declare void @throws()
                define void @"-[A b:]"() personality ptr @throws {
                entry:
                  br label %first
                first:
                  invoke void @throws() to label %done unwind label %pad
                pad:
                  %caught = landingpad i32 cleanup
                  invoke void @throws() to label %done unwind label %inner
                inner:
                  %again = landingpad i32 cleanup
                  resume i32 %again
                done:
                  ret void
                }
                """);
        assertThat(extract("out.ll", input, "--bb=-[A b:]:first;pad"))
                .content()
                .contains("%caught = landingpad", "%again = landingpad");
        assertThat(extract("out.ll", input, "--bb=-[A b:]:first", "--delete"))
                .content()
                .contains("define void @\"-[A b:]\"()")
                .doesNotContain("landingpad");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            --func=lop             | 1 | there is no function named 'lop'
            --func=table           | 1 | but there is the global variable named 'table'
            --rglob=^able          | 1 | there is no global variable that matches '^able'
            --ralias=(             | 1 | bad regular expression '(': missing closing )
            --rfunc=((a{999}){999}){999} | 1 | it is too large
            --func=loop --delete   | 1 | the alias 'other' cannot stay without 'loop'
            --bb=loop:3;5          | 1 | second entry: besides '3' there is '5', reached from '1'
            --bb=loop:4            | 1 | no block named '4'; its blocks are 1, 3, 5
            --bb=loop:3 --bb=loop:3 | 1 | block '3' is in another region too
            --bb=frame:grow        | 1 | allocates stack space at run time
            --bb=frame:save        | 1 | call of 'setjmp' that depends on its function's frame
            --bb=frame:target      | 1 | has its address taken
            --bb=loop              | 2 | --bb takes FUNCTION:BLOCK
            --recursive            | 2 | nothing is selected
            """)
    void mistakesAreNamed(String options, int status, String message) throws IOException {
        Path output = directory.resolve("out.bc");
        Invocation result =
                Invocation.of("extract", List.of(options.split(" ")), "-o", output, write("small.ll", SMALL));
        assertThat(result.errors()).contains(message);
        assertThat(result.status()).isEqualTo(status);
        assertThat(output).doesNotExist();
    }

    @Test
    void damagedInputIsRefused() throws IOException {
        byte[] bitcode = Files.readAllBytes(extract("whole.bc", write("small.ll", SMALL), "--func=loop"));
        Map<Path, String> causes = Map.of(
                Files.write(directory.resolve("cut.bc"), Arrays.copyOf(bitcode, 400)),
                "not valid LLVM bitcode",
                write("typo.ll", SMALL.replace("icmp", "icomp")),
                "line 5",
                write("invalid.ll", SMALL.replace("ret i32 %6", "ret i32 %4")),
                "does not dominate",
                FILTER,
                "this is source code");
        causes.forEach((file, cause) -> assertThat(Invocation.of("extract", "--func=loop", "-o", "-", file))
                .satisfies(result -> assertThat(result.errors()).contains(file + ": ", cause))
                .returns(1, Invocation::status));
    }
}
