package convoy.common.machine;

import java.util.List;

/** Registers that instruction templates write and moves read. */
public record ImmediateUnit(String name, int size, int width, boolean signExtends, List<Port> ports) {}
