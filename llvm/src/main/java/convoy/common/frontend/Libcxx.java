package convoy.common.frontend;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import convoy.common.ConvoyException;
import convoy.common.store.FileFaults;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An installation of the headers of LLVM's libc++, which C++ for a TTA takes its library from.
 *
 * @param version the major one
 */
public record Libcxx(Path directory, int version) {
    /** Clang's own flag for doing without a C++ library. */
    public static final String NONE = "-nostdinc++";

    /** Clang's own flag for naming one. The directory follows without a space. */
    public static final String NAMED = "-stdlib++-isystem";

    static final int OLDEST = 13;
    static final int NEWEST = 22;

    private static final String BELOW_PREFIX = "include/c++/v1";

    /** Up to libc++ 15, the number has three digits after the major version, and since then four. */
    private static final Pattern VERSION =
            Pattern.compile("(?m)^#\\s*define\\s+_LIBCPP_VERSION\\s+(?:(\\d{1,2})\\d{3}|(\\d{2})\\d{4})\\s*$");

    /** The one that the flags name, or else the first usable one that is installed. */
    static Optional<Libcxx> choose(Abi abi, List<String> flags) {
        String choice = choice(flags);
        if (choice.equals(NONE) || !abi.wideTypes()) {
            return Optional.empty();
        }
        return choice.isEmpty()
                ? installed().filter(Libcxx::isUsable).findFirst()
                : Optional.of(named(Path.of(choice.substring(NAMED.length()))));
    }

    /** Says why {@link #choose} gave nothing, and what to do. */
    static String whyMissing(Abi abi, List<String> flags) {
        if (!abi.wideTypes()) {
            return "the C++ library needs 64-bit types, so it is not available with " + abi.option();
        }
        if (choice(flags).equals(NONE)) {
            return "the C++ library is switched off by --libcxx none or " + NONE;
        }
        return "the C++ library needs the headers of LLVM's libc++: install libc++-dev on Debian or Ubuntu, or"
                + " libcxx-devel from conda-forge, or name their directory with --libcxx"
                + installed().findFirst().map(found -> "; " + found.refusal()).orElse("");
    }

    static boolean isChoice(String flag) {
        return flag.equals(NONE) || flag.startsWith(NAMED);
    }

    private static String choice(List<String> flags) {
        return flags.stream().filter(Libcxx::isChoice).reduce("", (earlier, later) -> later);
    }

    /** Takes the headers' own directory, or the prefix that they were installed under. */
    static Libcxx named(Path place) {
        Libcxx found = in(place)
                .or(() -> in(place.resolve(BELOW_PREFIX)))
                .orElseThrow(() -> new ConvoyException(
                        "--libcxx: libc++'s headers are neither in " + place + " nor in its " + BELOW_PREFIX));
        if (!found.isUsable()) {
            throw new ConvoyException("--libcxx: " + found.refusal());
        }
        return found;
    }

    private static Stream<Libcxx> installed() {
        return installed(System.getenv(), Path.of("/"));
    }

    /** In the order of preference. */
    static Stream<Libcxx> installed(Map<String, String> environment, Path root) {
        List<Path> prefixes = new ArrayList<>();
        String conda = environment.getOrDefault("CONDA_PREFIX", "");
        if (!conda.isEmpty()) {
            prefixes.add(Path.of(conda));
        }
        prefixes.addAll(List.of(root.resolve("usr/local"), root.resolve("usr")));
        for (int version = NEWEST; version >= OLDEST; version--) {
            prefixes.add(root.resolve("usr/lib/llvm-" + version));
        }
        return prefixes.stream().flatMap(prefix -> in(prefix.resolve(BELOW_PREFIX)).stream());
    }

    private static Optional<Libcxx> in(Path directory) {
        Path config = directory.resolve("__config");
        if (!Files.isRegularFile(config)) {
            return Optional.empty();
        }
        Matcher number = VERSION.matcher(new String(FileFaults.read(config), ISO_8859_1));
        return number.find()
                ? Optional.of(new Libcxx(
                        directory.toAbsolutePath(), Integer.parseInt(number.group(number.group(1) == null ? 2 : 1))))
                : Optional.empty();
    }

    private boolean isUsable() {
        return version >= OLDEST && version <= NEWEST;
    }

    private String refusal() {
        return directory + " holds libc++ " + version + ", but Convoy works with versions " + OLDEST + " to " + NEWEST;
    }

    /** These go before the C library's headers, {@code own}, which libc++ wraps. */
    List<String> clangFlags(Path own) {
        return List.of(
                "-D__CONVOY_LIBCXX__=" + version,
                "-isystem",
                own.resolve("libcxx").toString(),
                "-isystem",
                directory.toString(),
                "-ffile-prefix-map=" + directory + "=convoy/libc++");
    }
}
