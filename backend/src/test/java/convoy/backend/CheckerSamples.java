package convoy.backend;

import static convoy.common.testing.MachineBuilder.pipelined;

import convoy.common.job.OptimizationLevel;
import convoy.common.machine.AdfReader;
import convoy.common.machine.Machine;
import convoy.common.machine.RegisterFile;
import convoy.common.operation.OperationSet;
import convoy.common.testing.MachineBuilder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Functions with spills, calls, jump tables and loops of every kind, compiled for machines that differ in those. */
final class CheckerSamples {
    private static final int LIVE_VALUES = 14;
    private static final int PICKS = 60;

    private static final String FUNCTIONS = """
            @table = external global [64 x i32]
            declare i32 @other(i32, i32, i32, i32, i32, i32, i32, i32, i32, i32)
            declare void @use(ptr, ptr)
            declare i32 @mark(ptr) returns_twice

            define i32 @dispatch(i32 %x, ptr %p) {
              switch i32 %x, label %done [i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %d
                                          i32 4, label %b  i32 5, label %a  i32 6, label %d  i32 7, label %c]
            a:
              store volatile i32 305419896, ptr %p
              br label %done
            b:
              store volatile i32 %x, ptr @table
              br label %done
            c:
              call void @use(ptr %p, ptr @table)
              br label %done
            d:
              store volatile i32 -77777, ptr %p
              br label %done
            done:
              %r = phi i32 [0, %0], [11, %a], [%x, %b], [13, %c], [14, %d]
              ret i32 %r
            }
            define i32 @frames(i32 %n) {
              %first = alloca [3 x i32]
              %second = alloca i64, align 64
              %grown = alloca i32, i32 %n
              call void @use(ptr %first, ptr %second)
              call void @use(ptr %grown, ptr %second)
              ret i32 %n
            }
            define i32 @twice(ptr %p, i32 %a) {
              %again = call i32 @mark(ptr %p) returns_twice
              %b = xor i32 %a, %again
              call void @use(ptr %p, ptr %p)
              ret i32 %b
            }
            define i32 @sum(ptr %from, i32 %n) {
            entry:
              br label %loop
            loop:
              %i = phi i32 [0, %entry], [%next, %loop]
              %total = phi i32 [0, %entry], [%more, %loop]
              %p = getelementptr i32, ptr %from, i32 %i
              %x = load i32, ptr %p
              %more = add i32 %total, %x
              %next = add i32 %i, 1
              %again = icmp ne i32 %next, %n
              br i1 %again, label %loop, label %done
            done:
              ret i32 %more
            }
            define void @gather(ptr noalias %from, ptr noalias %to, ptr %end) {
            entry:
              br label %loop
            loop:
              %p = phi ptr [%from, %entry], [%nextP, %loop]
              %q = phi ptr [%to, %entry], [%nextQ, %loop]
              %at = load ptr, ptr %p
              %x = load i32, ptr %at
              %y = xor i32 %x, 5
              store i32 %y, ptr %q
              %nextP = getelementptr i32, ptr %p, i32 1
              %nextQ = getelementptr i32, ptr %q, i32 1
              %again = icmp ult ptr %nextP, %end
              br i1 %again, label %loop, label %done
            done:
              ret void
            }
            define void @sometimes(i32 %x) optsize {
            entry:
              %skip = icmp eq i32 %x, 0
              br i1 %skip, label %done, label %loop
            loop:
              %i = phi i32 [0, %entry], [%next, %loop]
              store volatile i32 %i, ptr null
              %next = add i32 %i, 1
              %again = icmp ne i32 %next, 50
              br i1 %again, label %loop, label %done
            done:
              ret void
            }
            """;

    static final List<CheckedFunction> ALL = Stream.of(example("minimal"), example("dsp"), unusual())
            .map(machine -> Plugin.build(machine, OperationSet.BASE).target())
            .flatMap(target -> Stream.of(OptimizationLevel.O0, OptimizationLevel.O2)
                    .flatMap(level -> CheckedFunction.compile(FUNCTIONS + crowded(), target, level).stream()))
            .toList();

    private CheckerSamples() {}

    /** A seeded choice among the mutations of one kind. */
    static <T> List<T> pick(Stream<T> candidates) {
        List<T> all = new ArrayList<>(candidates.toList());
        Collections.shuffle(all, new Random(1));
        return all.subList(0, Math.min(PICKS, all.size()));
    }

    private static Machine example(String name) {
        return AdfReader.read(Path.of(System.getProperty("convoy.root"), "examples/machines", name + ".adf"));
    }

    /** Has hardware loops and relative branches, and no absolute call, so that its code holds return addresses. */
    private static Machine unusual() {
        Supplier<List<Integer>> buses = () -> List.of(0, 1, 2);
        MachineBuilder builder = new MachineBuilder(32, List.of(Machine.Flag.LITTLE_ENDIAN));
        buses.get().forEach(unused -> builder.bus(14, true, MachineBuilder.bothWays("bool", 2)));
        builder.space("instructions", 0, 4095);
        builder.space("data", 0, 4095, 0);
        builder.unit("alu", null, pipelined(1, "add sub and ior xor eq gt gtu shl shr shru"), buses);
        builder.unit("lsu", "data", pipelined(3, "ld32 ld16 ldu16 ld8 ldu8 st32 st16 st8"), buses);
        builder.file(new RegisterFile("rf", RegisterFile.Type.NORMAL, 12, 32, 0, List.of(), false), 2, 1, buses);
        builder.file(new RegisterFile("bool", RegisterFile.Type.NORMAL, 2, 1, 0, List.of(), false), 1, 1, buses);
        builder.control("jump callr hwloop beqr bner", 2, 1, buses);
        return builder.build();
    }

    /** A loop whose phis rotate more values than there are registers, past a call that takes some on the stack. */
    private static String crowded() {
        StringBuilder loads = new StringBuilder();
        StringBuilder phis = new StringBuilder();
        StringBuilder body = new StringBuilder();
        StringBuilder stores = new StringBuilder();
        for (int i = 0; i < LIVE_VALUES; i++) {
            String number = String.valueOf(i);
            String next = String.valueOf((i + 1) % LIVE_VALUES);
            loads.append("%first# = load volatile i32, ptr %p\n".replace("#", number));
            phis.append("%v# = phi i32 [%first#, %entry], [%w&, %loop]\n"
                    .replace("#", number)
                    .replace("&", next));
            body.append((i % 2 == 0 ? "%w# = sub i32 %v#, %r\n" : "%w# = xor i32 %v#, %v&\n")
                    .replace("#", number)
                    .replace("&", next));
            stores.append("store volatile i32 %w#, ptr %p\n".replace("#", number));
        }
        return "define i32 @crowded(ptr %p) {\nentry:\n" + loads + "br label %loop\nloop:\n" + phis
                + "%r = call i32 @other(i32 %v0, i32 %v1, i32 %v2, i32 %v3, i32 %v4, i32 %v5, i32 %v6, i32 %v7,"
                + " i32 %v8, i32 %v9)\n" + body
                + "%again = icmp sgt i32 %r, 0\nbr i1 %again, label %loop, label %done\ndone:\n" + stores
                + "ret i32 %r\n}\n";
    }
}
