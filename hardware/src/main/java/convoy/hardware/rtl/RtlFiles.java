package convoy.hardware.rtl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import convoy.common.program.Program;
import convoy.hardware.netlist.Templates;
import convoy.hardware.netlist.VerilogModule;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The files that {@code convoy rtl} writes, by name. */
public final class RtlFiles {
    private RtlFiles() {}

    /**
     * The modules of the core alone.
     *
     * @param userFiles as {@link UserModules#read} gives them
     */
    public static SortedMap<String, byte[]> ofCore(Core core, Map<String, byte[]> userFiles) {
        SortedMap<String, byte[]> files = new TreeMap<>(userFiles);
        core.modules().forEach(module -> add(files, module));
        return files;
    }

    /** The core, the wrapper and a Makefile; with a program also its images and a test bench. */
    public static SortedMap<String, byte[]> of(Core core, Map<String, byte[]> userFiles, @Nullable Program program) {
        SortedMap<String, byte[]> files = ofCore(core, userFiles);
        userFiles.forEach((name, text) -> files.put(name, RtlDirectory.copy(name, new String(text, ISO_8859_1))));
        List<String> coreFiles = sources(files);
        Wrapper wrapper = new Wrapper(core);
        add(files, wrapper.top());
        wrapper.memories().forEach(memory -> add(files, memory.module()));
        if (program != null) {
            files.putAll(TestBench.files(core, wrapper, program));
        }
        Map<String, ?> model = Map.of(
                "core", coreFiles, "top", Core.NAME, "hasProgram", program != null, "hasModules", !userFiles.isEmpty());
        for (String name : List.of("Makefile", "synth.ys", "count.awk")) {
            files.put(name, Templates.fill(name, model).getBytes(UTF_8));
        }
        return files;
    }

    /** The files to name to a tool, which finds the headers itself. */
    public static List<String> sources(SortedMap<String, byte[]> files) {
        return files.keySet().stream()
                .filter(name -> name.endsWith(".v") || name.endsWith(".sv"))
                .toList();
    }

    private static void add(Map<String, byte[]> files, VerilogModule module) {
        files.put(module.name() + ".v", module.text().getBytes(UTF_8));
    }
}
