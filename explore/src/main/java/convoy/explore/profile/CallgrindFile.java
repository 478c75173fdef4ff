package convoy.explore.profile;

import convoy.explore.profile.CallProfile.Call;
import convoy.explore.profile.CallProfile.FunctionCost;
import convoy.explore.profile.Places.Line;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** A profile in the format of Valgrind's callgrind, which {@code callgrind_annotate} and KCachegrind read. */
public final class CallgrindFile {
    private static final String UNKNOWN_FILE = "???";

    private final StringBuilder text = new StringBuilder();
    private final Map<String, Integer> files = new HashMap<>();
    private final Map<String, Integer> names = new HashMap<>();
    private String currentFile = "";

    private CallgrindFile() {}

    /** {@code command} names what was run. */
    public static byte[] of(CallProfile profile, String command) {
        CallgrindFile file = new CallgrindFile();
        file.text.append("# callgrind format\nversion: 1\ncreator: convoy\ncmd: " + oneLine(command)
                + "\npositions: line\nevents: Cycles\nsummary: " + profile.cycles() + "\n");
        profile.functions().forEach(file::write);
        return file.text.toString().getBytes(StandardCharsets.UTF_8);
    }

    private void write(FunctionCost cost) {
        text.append('\n');
        currentFile = cost.function.file();
        file("fl", currentFile);
        name("fn", names, cost.function.name());
        cost.ownByLine.forEach((line, cycles) -> {
            enterFileOf(line);
            text.append(line.number() + " " + cycles + "\n");
        });
        for (Call call : cost.callees) {
            Line line = call.site.caller().line();
            enterFileOf(line);
            file("cfi", call.site.callee().file());
            name("cfn", names, call.site.callee().name());
            // The tools take the cost of a call that never happened as the caller's own.
            text.append("calls=" + Math.max(1, call.count) + " 0\n" + line.number() + " " + call.cycles + "\n");
        }
    }

    private void enterFileOf(Line line) {
        if (line.number() > 0 && !line.file().equals(currentFile)) {
            currentFile = line.file();
            file("fi", currentFile);
        }
    }

    private void file(String key, String file) {
        name(key, files, file.isEmpty() ? UNKNOWN_FILE : file);
    }

    /** A name is numbered where it first appears, so one that starts with a bracket is not misread. */
    private void name(String key, Map<String, Integer> numbers, String name) {
        boolean known = numbers.putIfAbsent(name, numbers.size() + 1) != null;
        text.append(key + "=(" + numbers.get(name) + ")" + (known ? "" : " " + oneLine(name)) + "\n");
    }

    private static String oneLine(String name) {
        return name.replaceAll("\\p{Cntrl}", "?");
    }
}
