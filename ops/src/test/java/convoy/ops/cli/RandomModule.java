package convoy.ops.cli;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** IR text with symbols of every kind and linkage that refer to each other, and options that select some of them. */
final class RandomModule {
    private static final List<String> LINKAGES = List.of(
            "", "", "internal", "private", "weak", "weak_odr", "linkonce", "linkonce_odr", "available_externally");

    private final Random random;
    private final List<String> functions;
    private final List<String> variables;
    private final Map<String, String> aliases = new TreeMap<>();
    private final StringBuilder text = new StringBuilder("module asm \"# nothing\"\n$group = comdat any\n");

    RandomModule(long seed) {
        random = new Random(seed);
        functions = names("f", 3 + random.nextInt(10));
        variables = names("g", 1 + random.nextInt(6));
        for (String name : Stream.concat(functions.stream(), variables.stream()).toList()) {
            String linkage = pick(LINKAGES);
            boolean copy = linkage.equals("available_externally");
            boolean grouped = !copy && random.nextInt(5) == 0;
            if (random.nextInt(7) == 0) {
                text.append(
                        functions.contains(name)
                                ? "declare void @" + name + "()\n"
                                : "@" + name + " = external global ptr\n");
                continue;
            }
            if (!copy && random.nextInt(5) == 0) {
                aliases.put("a" + aliases.size(), name);
                text.append("@a%d = %s alias %s, ptr @%s\n"
                        .formatted(
                                aliases.size() - 1,
                                pick(LINKAGES.subList(0, 8)),
                                functions.contains(name) ? "void ()" : "ptr",
                                name));
            }
            if (functions.contains(name)) {
                define(linkage + " void @" + name + "()" + (grouped ? " comdat($group)" : ""));
            } else {
                text.append("@%s = %s %s ptr @%s%s\n"
                        .formatted(
                                name,
                                linkage,
                                pick(List.of("global", "constant")),
                                any(),
                                grouped ? ", comdat($group)" : ""));
            }
        }
        text.append("@llvm.used = appending global [1 x ptr] [ptr @%s], section \"llvm.metadata\"\n".formatted(any()));
        text.append(
                "@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 1, ptr @%s, ptr null}]\n"
                        .formatted(pick(functions)));
    }

    private void define(String header) {
        text.append("define ").append(header).append(" {\n");
        for (int i = random.nextInt(4); i > 0; i--) {
            text.append(
                    random.nextBoolean()
                            ? "  call void @" + (random.nextInt(4) == 0 ? any() : pick(functions)) + "()\n"
                            : "  store ptr @" + any() + ", ptr @" + pick(variables) + "\n");
        }
        text.append("  ret void\n}\n");
    }

    String text() {
        return text.toString();
    }

    /** llvm-extract writes invalid IR if an alias stays and its target goes, so these options never ask for that. */
    List<String> options() {
        boolean delete = random.nextInt(3) == 0;
        List<String> options = new ArrayList<>(List.of("--func=" + pick(functions)));
        List.of(
                        "--recursive",
                        "--keep-const-init",
                        "--glob=" + pick(variables),
                        "--rfunc=^f(0|" + random.nextInt(12) + ")$",
                        "--rfunc=[[:digit:]]{2}|2",
                        "--rglob=g[0-" + random.nextInt(4) + "]")
                .stream()
                .filter(option -> random.nextInt(3) == 0)
                .forEach(options::add);
        aliases.forEach((alias, target) -> {
            if (delete || random.nextBoolean()) {
                options.add((random.nextBoolean() ? "--alias=" : "--ralias=^") + alias);
                if (!delete) {
                    options.add((functions.contains(target) ? "--func=" : "--glob=") + target);
                }
            }
        });
        if (delete) {
            options.add("--delete");
        }
        return options;
    }

    private static List<String> names(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
    }

    private String any() {
        return pick(Stream.of(functions, variables, aliases.keySet())
                .flatMap(Collection::stream)
                .toList());
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
