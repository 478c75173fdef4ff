package convoy.ops.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/** A function whose blocks jump about at random and mix three variables, and a region of it with one entry. */
final class RandomFlow {
    private static final List<String> OPERATIONS = List.of("add", "xor", "sub", "mul");

    private final Random random;
    private final String name;
    /** Of each block; none for one that returns. Block 0 is the function's entry, and the last one returns. */
    private final List<List<Integer>> successors = new ArrayList<>();

    RandomFlow(long seed, String name) {
        this.random = new Random(seed);
        this.name = name;
        int last = 3 + random.nextInt(6);
        for (int block = 0; block < last; block++) {
            boolean returns = block > 1 && random.nextInt(8) == 0;
            successors.add(returns ? List.of() : List.of(block + 1, 1 + random.nextInt(last)));
        }
        successors.add(List.of());
    }

    /** The variables are in memory. A shrinking supply of fuel ends every loop. */
    String text() {
        StringBuilder text = new StringBuilder("define i32 @" + name + "(i32 %x) {\n");
        for (int block = 0; block < successors.size(); block++) {
            text.append("b").append(block).append(":\n");
            if (block == 0) {
                for (String variable : List.of("v0", "v1", "v2", "fuel")) {
                    text.append("%%%1$s = alloca i32\nstore i32 %2$s, ptr %%%1$s\n"
                            .formatted(variable, variable.equals("fuel") ? "20" : "%x"));
                }
            }
            String code = """
                    %%p# = load i32, ptr %%v%d
                    %%q# = load i32, ptr %%v%d
                    %%r# = add i32 %%p#, %d
                    %%s# = %s i32 %%r#, %%q#
                    store i32 %%s#, ptr %%v%d
                    """.formatted(
                            random.nextInt(3),
                            random.nextInt(3),
                            random.nextInt(1000),
                            OPERATIONS.get(random.nextInt(4)),
                            random.nextInt(3));
            code += successors.get(block).isEmpty()
                    ? "ret i32 %s#\n"
                    : """
                    %%f# = load i32, ptr %%fuel
                    %%g# = sub i32 %%f#, 1
                    store i32 %%g#, ptr %%fuel
                    %%empty# = icmp slt i32 %%g#, 0
                    %%bit# = and i32 %%s#, 4
                    %%clear# = icmp eq i32 %%bit#, 0
                    %%on# = or i1 %%empty#, %%clear#
                    br i1 %%on#, label %%b%d, label %%b%d
                    """.formatted(successors.get(block).toArray());
            text.append(code.replace("#", "." + block));
        }
        return text.append("}\n").toString();
    }

    /** The entry first. */
    List<Integer> region() {
        int entry = random.nextInt(successors.size());
        List<Integer> region = new ArrayList<>(List.of(entry));
        for (int i = 0; i < region.size(); i++) {
            successors.get(region.get(i)).stream()
                    .filter(next -> !region.contains(next) && random.nextInt(6) > 0)
                    .forEach(region::add);
        }
        for (int size = 0; size != region.size(); ) {
            size = region.size();
            for (int outside = 0; outside < successors.size(); outside++) {
                List<Integer> entered = region.contains(outside) ? List.of() : successors.get(outside);
                region.removeIf(block -> block != entry && entered.contains(block));
            }
        }
        return region;
    }

    /** llvm-extract gives up on a function's variables, and mishandles a return. */
    boolean suitsLlvmExtract(List<Integer> region) {
        return region.stream()
                .noneMatch(block -> block == 0 || successors.get(block).isEmpty());
    }

    String option(List<Integer> region) {
        return "--bb=" + name + ":" + region.stream().map(block -> "b" + block).collect(Collectors.joining(";"));
    }
}
