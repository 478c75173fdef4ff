package convoy.ops.debug;

import convoy.common.ConvoyException;
import convoy.common.host.Confinement;
import convoy.common.host.DiskFiles;
import convoy.common.host.Host;
import convoy.common.io.UserFiles;
import java.io.ByteArrayInputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A launch configuration. Every path but {@code cwd} is relative to that.
 *
 * @param files the directories that the program may reach besides {@code cwd}
 * @param sourceDirectories where to look for sources that the program names by relative paths
 */
record Launch(
        Path program,
        Path machine,
        Path cwd,
        List<String> args,
        List<Path> files,
        @Nullable Path stdin,
        List<Path> sourceDirectories,
        boolean stopOnEntry,
        boolean noDebug) {

    /** Editors add keys of their own, so those that are not known are ignored. */
    static Launch of(Map<String, Object> keys) {
        try {
            Path cwd = Path.of(optional(keys, "cwd", String.class, "a path").orElse(""))
                    .toAbsolutePath();
            Path program = cwd.resolve(required(keys, "program", "the TPEF file"));
            List<Path> sources = new ArrayList<>(strings(keys, "sourceDirectories").stream()
                    .map(cwd::resolve)
                    .toList());
            sources.add(cwd);
            sources.add(program.resolveSibling(""));
            return new Launch(
                    program,
                    cwd.resolve(required(keys, "machine", "the ADF file")),
                    cwd,
                    strings(keys, "args"),
                    strings(keys, "files").stream().map(cwd::resolve).toList(),
                    optional(keys, "stdin", String.class, "a path")
                            .map(cwd::resolve)
                            .orElse(null),
                    sources,
                    optional(keys, "stopOnEntry", Boolean.class, "true or false")
                            .orElse(false),
                    optional(keys, "noDebug", Boolean.class, "true or false").orElse(false));
        } catch (InvalidPathException e) {
            throw new ConvoyException("the launch configuration has a wrong path: " + e.getMessage(), e);
        }
    }

    private static String required(Map<String, Object> keys, String key, String what) {
        return optional(keys, key, String.class, "a path")
                .orElseThrow(() ->
                        new ConvoyException("the launch configuration needs \"" + key + "\", the path of " + what));
    }

    private static <T> Optional<T> optional(Map<String, Object> keys, String key, Class<T> type, String what) {
        Object value = keys.get(key);
        if (value != null && !type.isInstance(value)) {
            throw wrong(key, what);
        }
        return Optional.ofNullable(type.cast(value));
    }

    private static List<String> strings(Map<String, Object> keys, String key) {
        Object value = keys.get(key);
        // Lua's empty table arrives as an object.
        if (value == null || value.equals(Map.of())) {
            return List.of();
        }
        if (value instanceof List<?> items && items.stream().allMatch(String.class::isInstance)) {
            return items.stream().map(String.class::cast).toList();
        }
        throw wrong(key, "a list of strings");
    }

    private static ConvoyException wrong(String key, String what) {
        return new ConvoyException("\"" + key + "\" in the launch configuration must be " + what);
    }

    Host host() {
        return new Host(
                args,
                new ByteArrayInputStream(stdin == null ? new byte[0] : UserFiles.read(stdin)),
                new DiskFiles(new Confinement(cwd, files)));
    }
}
