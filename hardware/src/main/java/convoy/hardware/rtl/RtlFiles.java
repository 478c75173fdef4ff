package convoy.hardware.rtl;

import static java.nio.charset.StandardCharsets.UTF_8;

import convoy.common.program.Program;
import convoy.hardware.netlist.Templates;
import convoy.hardware.netlist.VerilogModule;
import java.util.ArrayList;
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
        List<String> coreFiles = new ArrayList<>(files.keySet());
        Wrapper wrapper = new Wrapper(core);
        add(files, wrapper.top());
        wrapper.memories().forEach(memory -> add(files, memory.module()));
        if (program != null) {
            files.putAll(TestBench.files(core, wrapper, program));
        }
        Map<String, ?> model = Map.of("core", coreFiles, "top", Core.NAME, "hasProgram", program != null);
        for (String name : List.of("Makefile", "synth.ys", "count.awk")) {
            files.put(name, Templates.fill(name, model).getBytes(UTF_8));
        }
        return files;
    }

    private static void add(Map<String, byte[]> files, VerilogModule module) {
        files.put(module.name() + ".v", module.text().getBytes(UTF_8));
    }
}
