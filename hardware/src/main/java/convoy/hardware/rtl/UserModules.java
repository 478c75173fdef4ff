package convoy.hardware.rtl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import convoy.common.ConvoyException;
import convoy.common.io.UserFiles;
import convoy.hardware.netlist.Templates;
import convoy.hardware.unit.UserModule;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Finds the Verilog that the user gives for operations that Convoy cannot build. */
public final class UserModules {
    private static final String UTF_8_MARK = "\u00EF\u00BB\u00BF";

    private UserModules() {}

    /**
     * The copies of the files, by name.
     *
     * @throws ConvoyException if one is missing, naming its operations and giving its header
     */
    public static Map<String, byte[]> read(Core core, List<Path> directories) {
        Map<String, byte[]> files = new TreeMap<>();
        List<String> missing = new ArrayList<>();
        for (UserModule module : core.userModules()) {
            String name = module.name() + ".v";
            Optional<Path> found = directories.stream()
                    .map(directory -> directory.resolve(name))
                    .filter(Files::exists)
                    .findFirst();
            found.ifPresentOrElse(
                    file -> files.put(name, checked(module, file)), () -> missing.add(refusal(module, name)));
        }
        if (!missing.isEmpty()) {
            throw new ConvoyException(String.join("\n", missing).stripTrailing());
        }
        return files;
    }

    private static String refusal(UserModule module, String file) {
        return module.reasons().entrySet().stream()
                        .map(each -> "cannot build operation " + each.getKey() + " of unit " + module.unit() + ": "
                                + each.getValue() + "\n")
                        .collect(joining())
                + "Write this module in " + file + ", beside the machine or in a directory given by --modules:\n"
                + module.outline();
    }

    private static byte[] checked(UserModule module, Path file) {
        byte[] content = UserFiles.read(file);
        String text = new String(content, ISO_8859_1);
        if (text.indexOf(0) >= 0) {
            throw new ConvoyException(file + ": Verilog tools cannot read it; save it as UTF-8 or ASCII");
        }
        if (!Pattern.compile("\\bmodule\\s+" + module.name() + "\\b")
                .matcher(text)
                .find()) {
            throw new ConvoyException(file + ": it must define the module " + module.name());
        }
        return marked(content);
    }

    /** The copy says that it is one. The note shares the first line, so that tools name the original's line numbers. */
    static byte[] marked(byte[] content) {
        String text = new String(content, ISO_8859_1).replaceFirst("^" + UTF_8_MARK, "");
        String note = Templates.fill("copy", Map.of()).strip() + " ";
        return (text.startsWith(note) ? text : note + text).getBytes(ISO_8859_1);
    }
}
