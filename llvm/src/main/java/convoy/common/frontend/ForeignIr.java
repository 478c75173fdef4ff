package convoy.common.frontend;

import convoy.common.ConvoyException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Bitcode or IR text of unknown origin. Damage can crash LLVM's reader, so a child process always reads it first. */
public final class ForeignIr {
    private ForeignIr() {}

    /** Verified bitcode for linking. A plain input would lose the local and link-once symbols that no IR of its own uses. */
    public static byte[] forLinking(String name, byte[] content) throws InterruptedException {
        return pipe("llvm-link", name, screen(name, content), "/dev/null", "--override");
    }

    /** Verified bitcode with every symbol. */
    public static byte[] whole(String name, byte[] content) throws InterruptedException {
        return pipe("llvm-as", name, isBitcode(content) ? pipe("llvm-dis", name, content) : screen(name, content));
    }

    /** By the magic numbers of plain bitcode, and of Apple's wrapper. */
    public static boolean isBitcode(byte[] content) {
        return startsWith(content, "BC\u00c0\u00de") || startsWith(content, "\u00de\u00c0\027\013");
    }

    /** Whether one process can read and verify all of these. It links nothing, since nothing is needed. */
    public static boolean areSound(List<byte[]> modules) throws InterruptedException {
        // With a map of debug types, llvm-link would verify its output alone.
        List<String> arguments = new ArrayList<>(List.of(
                "--only-needed", "--disable-lazy-loading", "--disable-debug-info-type-map", "-o", "-", "/dev/null"));
        try (ScratchDirectory scratch = new ScratchDirectory()) {
            for (byte[] module : modules) {
                arguments.add(scratch.write(arguments.size() + ".bc", module));
            }
            return ToolRun.of("llvm-link", arguments, scratch.path(), new byte[0])
                    .succeeded();
        }
    }

    private static byte[] screen(String name, byte[] content) {
        if (startsWith(content, "\177ELF")) {
            throw new ConvoyException(name + ": this is native code, not LLVM bitcode; compile it with 'convoy cc -c'");
        }
        if (content.length == 0 && !name.endsWith(".ll")) {
            throw new ConvoyException(name + ": not valid LLVM bitcode: the file is empty");
        }
        // Editors on Windows start text with a byte-order mark, which LLVM's parser refuses.
        return startsWith(content, "\u00ef\u00bb\u00bf") ? Arrays.copyOfRange(content, 3, content.length) : content;
    }

    private static boolean startsWith(byte[] content, String bytes) {
        return new String(content, 0, Math.min(content.length, bytes.length()), StandardCharsets.ISO_8859_1)
                .equals(bytes);
    }

    private static byte[] pipe(String program, String name, byte[] input, String... options)
            throws InterruptedException {
        List<String> arguments =
                Stream.concat(Stream.of(options), Stream.of("-", "-o", "-")).toList();
        ToolRun run = ToolRun.of(program, arguments, Path.of(""), input);
        if (!run.succeeded()) {
            throw new ConvoyException(name + ": not valid LLVM bitcode or IR: " + cause(run.messages()));
        }
        return run.output();
    }

    private static String cause(String messages) {
        return messages.lines()
                .filter(line -> !line.endsWith("does not verify as correct!"))
                .findFirst()
                .filter(line -> !line.startsWith("PLEASE submit"))
                .map(line -> line.replaceFirst("^.*?llvm-[a-z]+: ", "")
                        .replaceFirst("^(<stdin>|-):(\\d+):\\d+", "line $2")
                        .replaceFirst("^(<stdin>|-): ", "")
                        .replace("error: ", ""))
                .orElse("it crashed LLVM's reader");
    }
}
