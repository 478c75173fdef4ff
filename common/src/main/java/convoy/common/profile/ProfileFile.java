package convoy.common.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import convoy.common.ContentKey;
import convoy.common.ConvoyException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;

/** A profile as text: a line for each function and branch, and a checksum of them all. */
public final class ProfileFile {
    private static final String HEADER = "convoy profile 1";
    private static final String LIBRARY = "library";
    private static final String CHECKSUM = "checksum ";

    private ProfileFile() {}

    public static byte[] write(ExecutionProfile profile) {
        List<String> lines = new ArrayList<>(List.of(HEADER, "cycles " + profile.cycles()));
        for (ExecutionProfile.Function function : profile.functions()) {
            lines.add("function " + URLEncoder.encode(function.name(), UTF_8) + " " + text(function.origin()) + " "
                    + function.calls());
            for (ExecutionProfile.Branch branch : function.branches()) {
                BranchSite site = branch.site();
                StringBuilder line = new StringBuilder("branch " + text(site.origin()) + " " + site.ordinal() + " "
                        + Integer.toHexString(site.test()) + " " + site.ways());
                branch.counts().forEach(count -> line.append(' ').append(count));
                lines.add(line.toString());
            }
        }
        lines.add(checksum(lines));
        return (String.join("\n", lines) + "\n").getBytes(UTF_8);
    }

    private static String text(Origin origin) {
        return URLEncoder.encode(origin.function(), UTF_8) + " " + Integer.toHexString(origin.shape()) + " "
                + (origin.inLibrary() ? LIBRARY : "program");
    }

    private static String checksum(List<String> lines) {
        return CHECKSUM + ContentKey.ofText(lines.toArray(String[]::new));
    }

    /** Throws, saying why, unless the content is a whole profile. Line ends and a byte order mark do not matter. */
    public static ExecutionProfile read(byte[] content) {
        List<String> lines = new String(content, UTF_8)
                .replace("\uFEFF", "")
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList();
        if (lines.isEmpty() || !lines.get(0).equals(HEADER)) {
            throw new ConvoyException("it does not start with '" + HEADER + "', as one from 'sim --profile-out' does");
        }
        int last = lines.size() - 1;
        if (!lines.get(last).equals(checksum(lines.subList(0, last)))) {
            throw new ConvoyException("it is damaged: its checksum is missing or wrong");
        }
        long cycles = 0;
        List<ExecutionProfile.Function> functions = new ArrayList<>();
        for (String line : lines.subList(1, last)) {
            try (Scanner words = new Scanner(line)) {
                switch (words.next()) {
                    case "cycles" -> cycles = count(words);
                    case "function" ->
                        functions.add(new ExecutionProfile.Function(
                                name(words), origin(words), count(words), new ArrayList<>()));
                    case "branch" ->
                        functions.get(functions.size() - 1).branches().add(branch(words));
                    default -> throw new IllegalArgumentException(line);
                }
            } catch (RuntimeException e) {
                throw new ConvoyException("it is damaged: '" + line + "' is not a line of a profile", e);
            }
        }
        return new ExecutionProfile(cycles, functions);
    }

    private static ExecutionProfile.Branch branch(Scanner words) {
        BranchSite site = new BranchSite(
                origin(words), Integer.parseInt(words.next()), hash(words), Integer.parseInt(words.next()));
        List<Long> counts = new ArrayList<>();
        while (words.hasNext()) {
            counts.add(count(words));
        }
        if (!counts.isEmpty() && counts.size() != site.ways()) {
            throw new IllegalArgumentException("a branch has a count for each way");
        }
        return new ExecutionProfile.Branch(site, counts);
    }

    private static Origin origin(Scanner words) {
        return new Origin(name(words), hash(words), words.next().equals(LIBRARY));
    }

    private static String name(Scanner words) {
        return URLDecoder.decode(words.next(), UTF_8);
    }

    private static int hash(Scanner words) {
        return Integer.parseUnsignedInt(words.next(), 16);
    }

    private static long count(Scanner words) {
        return Math.max(0, Long.parseLong(words.next()));
    }
}
