package convoy.ops.cli;

import convoy.common.store.CacheDirectory;
import convoy.common.store.DiskCache;
import convoy.ops.cli.console.CommandPart;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** {@code convoy cache}. */
@Command(
        name = "cache",
        description = "Shows how full the local cache is, empties it, or sets its limit.",
        footerHeading = "%nExamples:%n",
        footer = {"  convoy cache", "  convoy cache clear", "  convoy cache limit 500M"})
public final class CacheCommand extends CommandPart implements Runnable {
    private static final String UNITS = "KMGT";

    @Option(
            names = "--cache-dir",
            paramLabel = "DIR",
            scope = ScopeType.INHERIT,
            description = "The cache (default: ~/.cache/convoy).")
    private Path directory = DiskCache.defaultDirectory();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Override
    public void run() {
        show();
    }

    @Command(name = "show", description = "Shows the cache's place, size and limit; this is the default.")
    void show() {
        CacheDirectory cache = new CacheDirectory(directory);
        CacheDirectory.Usage usage = cache.usage();
        print(
                "directory: " + directory.toAbsolutePath(),
                "entries:   " + usage.entries(),
                "size:      " + size(usage.entryBytes()),
                "limit:     " + size(cache.limit()),
                "besides:   " + size(usage.supportBytes()) + " of headers and start-up data");
    }

    @Command(name = "clear", description = "Deletes all that the cache holds.")
    void clear() {
        CacheDirectory cache = new CacheDirectory(directory);
        CacheDirectory.Usage usage = cache.usage();
        cache.clear();
        print("freed " + size(usage.entryBytes() + usage.supportBytes()) + " in " + directory.toAbsolutePath());
    }

    @Command(name = "limit", description = "Sets the limit, and drops the entries used longest ago to fit it.")
    void limit(
            @Parameters(paramLabel = "SIZE", converter = Size.class, description = "Such as 500M or 10G; at least 1M.")
                    long bytes) {
        new CacheDirectory(directory).setLimit(bytes);
        show();
    }

    private void print(String... lines) {
        PrintWriter out = commandLine().getOut();
        List.of(lines).forEach(out::println);
        out.flush();
    }

    private static String size(long bytes) {
        int power = Math.min(UNITS.length(), (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes | 1)) / 10);
        return power == 0
                ? bytes + " bytes"
                : String.format(
                        Locale.ROOT, "%.1f %ciB", (double) bytes / (1L << (10 * power)), UNITS.charAt(power - 1));
    }

    static final class Size implements ITypeConverter<Long> {
        private static final Pattern TEXT = Pattern.compile("(\\d{1,6}(?:\\.\\d{1,3})?) ?([KMGT])(?:I?B)?");

        @Override
        public Long convert(String text) {
            Matcher parts = TEXT.matcher(text.toUpperCase(Locale.ROOT));
            long bytes = parts.matches()
                    ? (long) Math.scalb(Double.parseDouble(parts.group(1)), 10 * (1 + UNITS.indexOf(parts.group(2))))
                    : 0;
            if (bytes < CacheDirectory.MIN_LIMIT) {
                throw new TypeConversionException("'" + text + "' is not a size of 1M or more, such as 500M or 10G");
            }
            return bytes;
        }
    }
}
