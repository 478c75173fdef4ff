package convoy.common.machine;

import org.jspecify.annotations.Nullable;

/** A port of a unit or register file. A file's ports have the file's width and none of the flags. */
public record Port(
        String name,
        @Nullable String inputSocket,
        @Nullable String outputSocket,
        int width,
        boolean triggers,
        boolean setsOpcode,
        boolean noRegister) {}
