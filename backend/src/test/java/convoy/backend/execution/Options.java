package convoy.backend.execution;

import convoy.common.job.CodeOptions;
import convoy.common.job.LinkOptions;
import convoy.common.job.OptimizationLevel;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;

/** The few options of {@code convoy cc} that these tests use, spelled the same, so that a failure is easily repeated. */
record Options(List<Path> files, List<String> clangFlags, List<String> emulated, LinkOptions link, CodeOptions code) {
    static Options parse(List<String> arguments) {
        List<Path> files = new ArrayList<>();
        List<String> clangFlags = new ArrayList<>();
        List<String> emulated = new ArrayList<>();
        List<String> disabledPasses = new ArrayList<>();
        List<String> kept = new ArrayList<>();
        List<LinkOptions.DataStart> dataStarts = new ArrayList<>();
        OptimizationLevel level = OptimizationLevel.O3;
        long stackPointer = LinkOptions.TOP_OF_MEMORY;
        int partitions = 0;
        int effort = 1;
        boolean remarks = false;
        String abi = "";
        Deque<String> words = new ArrayDeque<>(arguments);
        while (!words.isEmpty()) {
            String word = words.pop();
            if (word.matches("--[a-z-]+=.*")) {
                words.push(word.substring(word.indexOf('=') + 1));
                word = word.substring(0, word.indexOf('='));
            }
            switch (word) {
                case "-O0", "-O1", "-O2", "-O3", "-Os" ->
                    level = OptimizationLevel.valueOf(word.substring(1).toUpperCase(Locale.ROOT));
                case "--abi" -> abi = words.pop();
                case "--data-start" -> dataStarts.add(new LinkOptions.DataStart("", Long.decode(words.pop())));
                case "--disable-pass" ->
                    disabledPasses.addAll(List.of(words.pop().split(",")));
                case "--effort" -> effort = Integer.parseInt(words.pop());
                case "--emulate" -> emulated.addAll(List.of(words.pop().split(",")));
                case "--init-sp" -> stackPointer = Long.decode(words.pop());
                case "--partitions" -> partitions = Integer.parseInt(words.pop());
                case "--remarks" -> remarks = true;
                case "-k" -> kept.addAll(List.of(words.pop().split(",")));
                default -> {
                    if (word.startsWith("-")) {
                        clangFlags.add(word);
                    } else {
                        files.add(Path.of(word));
                    }
                }
            }
        }
        LinkOptions link = new LinkOptions(partitions, stackPointer, dataStarts, false).keeping(kept);
        return new Options(
                files,
                clangFlags,
                emulated,
                abi.isEmpty() ? link : link.withWideTypes(abi.equals("c99")),
                new CodeOptions(level, effort, CodeOptions.DEFAULT, CodeOptions.DEFAULT, remarks)
                        .withoutPasses(disabledPasses));
    }

    Options with(CodeOptions other) {
        return new Options(files, clangFlags, emulated, link, other);
    }

    Options withEffort(int effort) {
        return with(withEffort(code, effort));
    }

    static CodeOptions withEffort(CodeOptions code, int effort) {
        return new CodeOptions(code.level(), effort, code.inlineThreshold(), code.unrollThreshold(), false)
                .withoutPasses(code.disabledPasses());
    }
}
