package convoy.hardware.rtl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import convoy.common.ConvoyException;
import convoy.common.io.UserFiles;
import convoy.hardware.unit.UserModule;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the Verilog that the user gives for operations that Convoy cannot build, and the files that it needs. */
public final class UserModules {
    private static final String UTF_8_MARK = "\u00EF\u00BB\u00BF";
    private static final Pattern STRING_OR_COMMENT = Pattern.compile("(\"[^\"\\n]*\")|//[^\\r\\n]*|(?s:/\\*.*?\\*/)");
    private static final Pattern DEFINITION = Pattern.compile("\\bmodule\\s+(\\w+)");
    private static final Pattern INSTANCE = Pattern.compile("\\b(\\w++)(?=\\s*+#\\s*\\(|\\s++\\w++\\s*+[(\\[])");
    private static final Pattern HEADER = Pattern.compile("`include\\s*\"([\\w-]+\\.(?:vh|svh|h|inc))\"");

    private final List<Path> directories;
    private final Map<String, byte[]> files = new TreeMap<>();

    private UserModules(List<Path> directories) {
        this.directories = directories;
    }

    /**
     * The files by name, as {@link #text} gives them.
     *
     * @throws ConvoyException if a unit's module is missing, naming its operations and giving its header
     */
    public static Map<String, byte[]> read(Core core, List<Path> directories) {
        UserModules search = new UserModules(directories);
        List<String> missing = new ArrayList<>();
        for (UserModule module : core.userModules()) {
            search.find(module.name() + ".v")
                    .ifPresentOrElse(file -> search.addModule(module.name(), file), () -> missing.add(refusal(module)));
        }
        if (!missing.isEmpty()) {
            throw new ConvoyException(String.join("\n", missing).stripTrailing());
        }
        return search.files;
    }

    /** A file's bytes as characters, without the byte order mark that Verilog tools refuse. */
    static String text(Path file) {
        return new String(UserFiles.read(file), ISO_8859_1).replaceFirst("^" + UTF_8_MARK, "");
    }

    private static String refusal(UserModule module) {
        return module.reasons().entrySet().stream()
                        .map(each -> "cannot build operation " + each.getKey() + " of unit " + module.unit() + ": "
                                + each.getValue() + "\n")
                        .collect(joining())
                + "Write this module in " + module.name()
                + ".v, beside the machine or in a directory given by --modules:\n" + module.outline();
    }

    private Optional<Path> find(String name) {
        return directories.stream()
                .map(directory -> directory.resolve(name))
                .filter(Files::exists)
                .findFirst();
    }

    private void addModule(String module, Path file) {
        String code = add(file);
        if (names(DEFINITION, code).noneMatch(module::equals)) {
            throw new ConvoyException(file + ": it must define the module " + module);
        }
        addNeeds(code);
    }

    /** What is not found is left to the tools, which may have it in a vendor's library. */
    private void addNeeds(String code) {
        names(HEADER, code)
                .filter(name -> !files.containsKey(name))
                .forEach(name -> find(name).ifPresent(file -> addNeeds(add(file))));
        Set<String> defined = names(DEFINITION, code).collect(toSet());
        names(INSTANCE, code)
                .distinct()
                .filter(name -> !defined.contains(name) && !files.containsKey(name + ".v"))
                .forEach(name -> find(name + ".v")
                        .filter(file ->
                                names(DEFINITION, withoutComments(text(file))).anyMatch(name::equals))
                        .ifPresent(file -> addModule(name, file)));
    }

    /** Returns the file's text without its comments. */
    private String add(Path file) {
        String text = text(file);
        if (text.indexOf(0) >= 0) {
            throw new ConvoyException(file + ": Verilog tools cannot read it; save it as UTF-8 or ASCII");
        }
        files.put(String.valueOf(file.getFileName()), text.getBytes(ISO_8859_1));
        return withoutComments(text);
    }

    private static String withoutComments(String text) {
        return STRING_OR_COMMENT.matcher(text).replaceAll("$1 ");
    }

    private static Stream<String> names(Pattern pattern, String code) {
        return pattern.matcher(code).results().map(match -> match.group(1));
    }
}
