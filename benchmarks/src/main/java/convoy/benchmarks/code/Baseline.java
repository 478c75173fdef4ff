package convoy.benchmarks.code;

import convoy.common.store.FileFaults;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;

/** What oacc's code for one program takes on one machine. */
record Baseline(String machine, String program, long cycles, long instructions) {
    /** Reads a table with a header, and those four columns. */
    static List<Baseline> read(Path table) {
        return new String(FileFaults.read(table), StandardCharsets.UTF_8)
                .lines()
                .skip(1)
                .map(line -> line.split("\t", -1))
                .map(cells -> new Baseline(cells[0], cells[1], Long.parseLong(cells[2]), Long.parseLong(cells[3])))
                .toList();
    }
}
