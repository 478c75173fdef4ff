package convoy.explore.measure;

import static java.nio.charset.StandardCharsets.UTF_8;

import convoy.common.ConvoyException;
import convoy.common.machine.Machine;
import convoy.common.sim.Profile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what {@code sim --profile} printed. Other lines, such as the program's output, are passed over. */
public final class ProfileText {
    private static final Pattern ROW = Pattern.compile("\\s*(\\d{1,18})\\s+[\\d.]+%\\s+(\\S.*)");

    private ProfileText() {}

    /** Throws unless the file holds a profile of this very machine. */
    public static Profile read(String file, byte[] content, Machine machine) {
        Map<String, List<Profile.Count>> tables = new HashMap<>();
        List<Profile.Count> table = new ArrayList<>();
        for (String line : new String(content, UTF_8)
                .replace("\uFEFF", "")
                .lines()
                .map(String::strip)
                .toList()) {
            Matcher row = ROW.matcher(line);
            if (row.matches()) {
                table.add(new Profile.Count(row.group(2), Long.parseLong(row.group(1))));
            } else if (line.endsWith(":")) {
                table = new ArrayList<>();
                tables.put(line, table);
            }
        }
        List<Profile.Count> procedures = tables.getOrDefault("cycles by function:", List.of());
        Profile profile = new Profile(
                procedures.stream().mapToLong(Profile.Count::count).sum(),
                procedures,
                List.of(),
                tables.getOrDefault("moves by bus:", List.of()),
                tables.getOrDefault("triggers by unit:", List.of()),
                tables.getOrDefault("triggers by operation:", List.of()),
                tables.getOrDefault("moves by connection:", List.of()));
        if (profile.cycles() <= 0 || profile.connections().isEmpty()) {
            throw new ConvoyException(
                    file + ": it does not say how a machine was used; save a profile that does, in UTF-8, with"
                            + " 'convoy sim --profile 2>FILE'. One from --profile-out counts only calls and branches");
        }
        Activity.mismatch(machine, profile).ifPresent(part -> {
            throw new ConvoyException(file
                    + ": it is the profile of another machine, or is cut short: only one of the two has the " + part);
        });
        return profile;
    }
}
