package convoy.backend.plugin;

import java.util.List;

/** The stored form of a {@link Target}. */
public record TargetTables(
        Network network,
        List<Implementation> implementations,
        Immediates immediates,
        Guards guards,
        Convention convention) {}
