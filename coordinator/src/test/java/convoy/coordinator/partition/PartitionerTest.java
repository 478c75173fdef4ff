package convoy.coordinator.partition;

import static convoy.coordinator.Programs.link;
import static convoy.coordinator.Programs.module;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.ContentKey;
import convoy.common.job.CodeOptions;
import convoy.common.job.Job;
import convoy.common.job.OptimizationLevel;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.Symbol;
import convoy.common.llvm.SymbolReader;
import convoy.coordinator.link.LinkedProgram;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

@SuppressWarnings("OrphanedFormatString") // In LLVM IR, %x is a name.
class PartitionerTest {
    private static final int FUNCTIONS = 10;

    /** A file whose functions each have that many instructions, use its table and call a tiny shared function. */
    private static Job.Module file(int number, int instructions, int firstExtra) {
        StringBuilder ir = new StringBuilder("@table = internal global i32 1\ndeclare i32 @tiny(i32)\n");
        for (int f = 0; f < FUNCTIONS; f++) {
            ir.append(f == 0 ? "define i32 @unit" + number : "define internal i32 @step" + f)
                    .append("(i32 %x) {\n");
            ir.append(" %v = call i32 @tiny(i32 %x)\n");
            ir.append(" store volatile i32 %v, ptr @table\n".repeat(instructions + (f == 0 ? firstExtra : 0)));
            ir.append(
                    f + 1 < FUNCTIONS
                            ? " %r = call i32 @step" + (f + 1) + "(i32 %v)\n ret i32 %r\n}\n"
                            : " ret i32 %v\n}\n");
        }
        return module("unit" + number + ".c", ir.toString());
    }

    private static Job.Module[] program(int files, int instructions, int editedFile) {
        List<Job.Module> modules = new ArrayList<>();
        StringBuilder declarations = new StringBuilder("@seed = global i32 1\n");
        StringBuilder calls = new StringBuilder(" %x = load volatile i32, ptr @seed\n");
        for (int i = 0; i < files; i++) {
            modules.add(file(i, instructions, i == editedFile ? 7 : 0));
            declarations.append("declare i32 @unit" + i + "(i32)\n");
            calls.append(" call i32 @unit" + i + "(i32 %x)\n");
        }
        modules.add(module("main.c", declarations + "define i32 @main() {\n" + calls + " ret i32 0\n}"));
        modules.add(module("tiny.c", "define i32 @tiny(i32 %x) {\n %y = mul i32 %x, 3\n ret i32 %y\n}"));
        return modules.toArray(Job.Module[]::new);
    }

    private static List<Partition> split(int requested, Job.Module... modules) throws InterruptedException {
        List<Partition> partitions = new ArrayList<>();
        LinkedProgram program = link(modules);
        try {
            Partitioner.split(
                    program,
                    requested,
                    CodeOptions.of(OptimizationLevel.O3),
                    new Helpers(Helpers.NONE),
                    partitions::add);
        } finally {
            program.module().close();
        }
        return partitions;
    }

    /** Checks that each partition is valid, and that between them they define each symbol that they use once. */
    private static List<List<Symbol>> check(List<Partition> partitions) {
        List<List<Symbol>> all = new ArrayList<>();
        List<String> exported = new ArrayList<>();
        Set<String> imported = new TreeSet<>();
        for (Partition partition : partitions) {
            try (LlvmModule module = LlvmModule.parse(partition.label(), partition.bitcode())) {
                module.verify();
                List<Symbol> symbols = SymbolReader.definitions(module);
                all.add(symbols);
                exported.addAll(Symbol.names(symbols, Symbol.Linkage.STRONG));
                imported.addAll(Symbol.names(symbols, Symbol.Linkage.UNDEFINED));
                imported.addAll(Symbol.names(symbols, Symbol.Linkage.COPY));
            }
        }
        assertThat(exported).doesNotHaveDuplicates();
        imported.removeAll(exported);
        assertThat(imported).isEmpty();
        return all;
    }

    @Test
    void aSmallProgramStaysWhole() throws InterruptedException {
        assertThat(check(split(0, program(5, 10, -1)))).hasSize(1);
    }

    @Test
    void givesTheNumberAskedForLargestFirst() throws InterruptedException {
        for (int count : List.of(2, 4, 7, 150)) {
            List<Partition> partitions = split(count, program(20, 10, -1));

            assertThat(check(partitions)).hasSize(count);
            assertThat(partitions).isSortedAccordingTo(Comparator.comparingLong(partition -> -partition.size()));
        }
    }

    @Test
    void aLargeProgramIsCutBetweenFilesAndSmallCalleesAreCopied() throws InterruptedException {
        List<List<Symbol>> partitions = check(split(0, program(12, 250, -1)));

        assertThat(partitions.size()).isGreaterThanOrEqualTo(12);
        assertThat(partitions).anySatisfy(symbols -> {
            assertThat(Symbol.names(symbols, Symbol.Linkage.COPY)).contains("tiny");
            assertThat(Symbol.names(symbols, Symbol.Linkage.LOCAL)).contains("table.in.unit3", "step9.in.unit3");
        });
    }

    @Test
    void anEditChangesOnePartition() throws InterruptedException {
        Set<ContentKey> before = new HashSet<>();
        split(0, program(20, 250, -1)).forEach(partition -> before.add(ContentKey.of(partition.bitcode())));

        assertThat(split(0, program(20, 250, 6)))
                .filteredOn(partition -> !before.contains(ContentKey.of(partition.bitcode())))
                .hasSize(1);
    }

    @Test
    void aDroppedVariableMayShareItsInitializerWithAFunction() throws InterruptedException {
        Job.Module data = module("data.c", """
                @array = global [4 x i32] zeroinitializer
                @pointer = global {ptr, i32} {ptr @array, i32 8}
                @llvm.used = appending global [1 x ptr] [ptr @pointer]""");
        Job.Module code = module("code.c", """
                @array = external global [4 x i32]
                define i32 @main() {
                  store volatile {ptr, i32} {ptr @array, i32 8}, ptr @array
                  ret i32 0
                }""");

        assertThat(check(split(8, data, code)).size()).isGreaterThan(2);
    }

    @Test
    void aliasesAndLabelAddressesStayWithTheirFunctions() throws InterruptedException {
        List<List<Symbol>> partitions = check(split(16, module("m.c", """
                @labels = internal global [2 x ptr] [ptr blockaddress(@run, %a), ptr blockaddress(@run, %b)]
                @pick = global i32 0
                @other = alias i32 (), ptr @run
                @_exit_code = alias i32, ptr @pick
                @llvm.used = appending global [2 x ptr] [ptr @other, ptr @_exit_code]
                define internal i32 @run() {
                  %i = load volatile i32, ptr @pick
                  %slot = getelementptr ptr, ptr @labels, i32 %i
                  %to = load volatile ptr, ptr %slot
                  indirectbr ptr %to, [label %a, label %b]
                a:
                  ret i32 1
                b:
                  ret i32 2
                }
                define i32 @main() {
                  store volatile ptr null, ptr @labels
                  store volatile ptr @other, ptr @_exit_code
                  %v = call i32 @run()
                  ret i32 %v
                }""")));

        assertThat(partitions.size()).isGreaterThan(2);
        assertThat(partitions)
                .anySatisfy(symbols -> assertThat(symbols)
                        .filteredOn(Symbol::isDefined)
                        .extracting(Symbol::name)
                        .contains("labels.in.m", "run.in.m", "other"));
    }

    @Test
    void anArgumentThatIsAlwaysTheSameCrossesPartitions() throws InterruptedException {
        String text =
                split(8, module("m.c", """
        define void @inner(i32 %same, i32 %varies, ptr byval(i32) %copy) noinline {
          store volatile i32 %same, ptr null
          store volatile i32 %varies, ptr %copy
          ret void
        }
        define void @outer(i32 %n) noinline {
          call void @inner(i32 %n, i32 1, ptr byval(i32) @data)
          call void @inner(i32 %n, i32 2, ptr byval(i32) @data)
          ret void
        }
        define void @escapes(i32 %free) noinline {
          store volatile i32 %free, ptr null
          ret void
        }
        @data = global i32 0
        define i32 @main() {
          call void @outer(i32 77)
          call void @escapes(i32 5)
          store volatile ptr @escapes, ptr null
          ret i32 0
        }""")).stream().map(PartitionerTest::text).collect(Collectors.joining());
        assertThat(text)
                .contains("store volatile i32 77", "store volatile i32 %varies, ptr %copy", "store volatile i32 %free");
    }

    private static String text(Partition partition) {
        try (LlvmModule module = LlvmModule.parse(partition.label(), partition.bitcode())) {
            return module.toText();
        }
    }
}
