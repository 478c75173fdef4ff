package convoy.benchmarks.costs;

import static java.nio.charset.StandardCharsets.UTF_8;

import convoy.common.ContentKey;
import convoy.common.ConvoyException;
import convoy.hardware.rtl.Core;
import convoy.hardware.rtl.RtlFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What Yosys makes of a core, with the script that {@code make synth} runs.
 *
 * @param modules the cells of each module, by its name
 * @param delay the longest path in nanoseconds
 */
public record Synthesis(Cells total, Map<String, Cells> modules, double delay) {
    /** Counted as {@code make synth} counts them. */
    public record Cells(int luts, int flipFlops, int dsps) {}

    /** Synthesis drops the timing of carry chains, so the cells are read again. */
    private static final String TIMING =
            "read_verilog -lib -nowb -specify -overwrite +/xilinx/cells_sim.v; tee -q -o timing.txt sta";

    private static final Pattern CELL = Pattern.compile("(?m)^ +(\\w+) +(\\d+)$");
    private static final Pattern ARRIVAL = Pattern.compile("Latest arrival time in \\S+ is (\\d+)");
    private static final int MAX_MINUTES = 30;

    /** Runs Yosys unless the cache has its result for the same Verilog and script. */
    public static Synthesis of(Core core, Path cache) throws IOException, InterruptedException {
        Map<String, byte[]> files = RtlFiles.ofCore(core, Map.of());
        List<String> command = new ArrayList<>(List.of("yosys", "-q", "-s", "synth.ys", "-p", TIMING));
        command.addAll(files.keySet());
        files.put("synth.ys", RtlFiles.of(core, Map.of(), null).get("synth.ys"));
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        // Comments change nothing.
        files.values()
                .forEach(file -> all.writeBytes(
                        new String(file, UTF_8).replaceAll("(//|#).*\n", "").getBytes(UTF_8)));
        Path directory = cache.resolve(ContentKey.of(all.toByteArray()).toString());
        if (!Files.exists(directory.resolve("done"))) {
            Files.createDirectories(directory);
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                Files.write(directory.resolve(file.getKey()), file.getValue());
            }
            run(command, directory);
            Files.createFile(directory.resolve("done"));
        }
        return read(directory);
    }

    private static void run(List<String> command, Path directory) throws IOException, InterruptedException {
        Path log = directory.resolve("yosys.log");
        Process yosys = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            if (!yosys.waitFor(MAX_MINUTES, TimeUnit.MINUTES) || yosys.exitValue() != 0) {
                throw new ConvoyException("Yosys failed or took more than " + MAX_MINUTES + " minutes; see " + log);
            }
        } finally {
            yosys.destroyForcibly();
        }
    }

    static Synthesis read(Path directory) throws IOException {
        Map<String, Cells> modules = new HashMap<>();
        String[] sections = Files.readString(directory.resolve("modules.txt")).split("===", -1);
        for (int i = 1; i + 1 < sections.length; i += 2) {
            modules.put(sections[i].strip(), cells(sections[i + 1]));
        }
        Matcher arrival = ARRIVAL.matcher(Files.readString(directory.resolve("timing.txt")));
        if (!arrival.find()) {
            throw new ConvoyException("Yosys found no path; see " + directory.resolve("timing.txt"));
        }
        return new Synthesis(
                cells(Files.readString(directory.resolve("cells.txt"))),
                modules,
                Integer.parseInt(arrival.group(1)) / 1000.0);
    }

    private static Cells cells(String statistics) {
        int luts = 0;
        int flipFlops = 0;
        int dsps = 0;
        for (Matcher line = CELL.matcher(statistics); line.find(); ) {
            String cell = line.group(1);
            int count = Integer.parseInt(line.group(2));
            luts += count * lutsIn(cell);
            flipFlops += cell.matches("FD[RSCP]E") ? count : 0;
            dsps += cell.startsWith("DSP48") ? count : 0;
        }
        return new Cells(luts, flipFlops, dsps);
    }

    private static int lutsIn(String cell) {
        if (cell.matches("LUT[1-6]|INV|SRL16E|SRLC32E|RAM(32|64)X1S")) {
            return 1;
        }
        if (cell.matches("RAM(32|64)X1D|RAM128X1S")) {
            return 2;
        }
        return cell.matches("RAM(32|64)M|RAM128X1D|RAM256X1S") ? 4 : 0;
    }
}
