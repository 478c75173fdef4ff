package convoy.hardware.cosim;

import static java.nio.charset.StandardCharsets.UTF_8;

import convoy.common.ContentKey;
import convoy.common.ConvoyException;
import convoy.common.store.Cache;
import convoy.hardware.netlist.Templates;
import convoy.hardware.rtl.RtlFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Builds a harness into a program. Verilator's own makefile would compile a dozen files and its library each time, and
 * parsing the headers is most of that. Here the model is one translation unit, and the library comes from the cache.
 */
final class Verilator {
    private static final String COMPILER = "c++";
    private static final String PROGRAM = "model";
    private static final String LIBRARY = "library.o";
    private static final int ERROR_LINES = 20;

    private final Path directory;
    private final Cache cache;

    Verilator(Path directory, Cache cache) {
        this.directory = directory;
        this.cache = cache;
    }

    /** @param optimize makes the build slower and the program several times faster */
    Path build(SortedMap<String, byte[]> verilog, boolean optimize) throws IOException {
        String tools = run(List.of("verilator", "--version")) + run(List.of(COMPILER, "--version"));
        String driver = Templates.resource("driver.cpp");
        List<byte[]> content = new ArrayList<>(List.of(tools.getBytes(UTF_8), driver.getBytes(UTF_8)));
        content.add(Templates.fill("model.cpp", Map.of("sources", List.of())).getBytes(UTF_8));
        content.addAll(verilog.values());
        ContentKey sources = ContentKey.of(content.toArray(new byte[0][]));
        ContentKey fast = ContentKey.derivedFrom(sources, "optimized model");
        ContentKey wanted = optimize ? fast : ContentKey.derivedFrom(sources, "model");
        Path program = directory.resolve(PROGRAM);
        Optional<byte[]> cached = cache.get(fast).or(() -> cache.get(wanted));
        if (cached.isPresent()) {
            Files.write(program, cached.get());
            if (!program.toFile().setExecutable(true)) {
                throw new IOException("cannot make " + program + " executable");
            }
            return program;
        }
        List<String> compiler = with(compiler(), optimize ? "-O1" : "-O0");
        translate(verilog);
        library(compiler, driver, ContentKey.ofText("Verilator's library", tools, driver, compiler.toString()));
        run(with(compiler, "model.cpp", LIBRARY, "-pthread", "-s", "-o", PROGRAM));
        cache.put(wanted, Files.readAllBytes(program));
        return program;
    }

    private List<String> compiler() throws IOException {
        String include = run(List.of("verilator", "--getenv", "VERILATOR_ROOT")).strip() + "/include";
        return List.of(COMPILER, "-std=gnu++17", "-w", "-I" + include, "-I" + include + "/vltstd");
    }

    private void translate(SortedMap<String, byte[]> verilog) throws IOException {
        for (Map.Entry<String, byte[]> file : verilog.entrySet()) {
            Files.write(directory.resolve(file.getKey()), file.getValue());
        }
        List<String> options = List.of(("verilator --cc --Mdir . --top-module tta_harness -Wno-fatal --no-timing"
                        + " --timescale 1ns/1ps --x-assign 0 --x-initial 0 --output-split 0 --no-decoration")
                .split(" ", -1));
        run(with(options, RtlFiles.sources(verilog).toArray(new String[0])));
        try (Stream<Path> files = Files.list(directory)) {
            List<String> sources = files.map(file -> String.valueOf(file.getFileName()))
                    .filter(name -> name.matches("Vtta_harness.*\\.cpp"))
                    .sorted()
                    .toList();
            Files.writeString(directory.resolve("model.cpp"), Templates.fill("model.cpp", Map.of("sources", sources)));
        }
    }

    private void library(List<String> compiler, String driver, ContentKey key) throws IOException {
        Optional<byte[]> cached = cache.get(key);
        if (cached.isPresent()) {
            Files.write(directory.resolve(LIBRARY), cached.get());
            return;
        }
        Files.writeString(directory.resolve("driver.cpp"), driver);
        run(with(compiler, "-c", "driver.cpp", "-o", LIBRARY));
        cache.put(key, Files.readAllBytes(directory.resolve(LIBRARY)));
    }

    private static List<String> with(List<String> command, String... more) {
        return Stream.concat(command.stream(), Stream.of(more)).toList();
    }

    private String run(List<String> command) throws IOException {
        Process process;
        try {
            process = new ProcessBuilder(command)
                    .directory(directory.toFile())
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException e) {
            throw new ConvoyException(
                    "simulating the Verilog needs Verilator 5 and a C++ compiler, but '" + command.get(0)
                            + "' cannot be run; on Debian, install the packages verilator and g++",
                    e);
        }
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new ConvoyException(command.get(0) + " failed:\n"
                    + output.lines().limit(ERROR_LINES).collect(Collectors.joining("\n")));
        }
        return output;
    }
}
