package convoy.common.machine;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A processor as its ADF file describes it. Components refer to each other by name; lists keep the file's order. */
public record Machine(
        Set<Flag> flags,
        List<Bus> buses,
        List<Socket> sockets,
        List<Bridge> bridges,
        List<FunctionUnit> functionUnits,
        List<RegisterFile> registerFiles,
        List<AddressSpace> addressSpaces,
        @Nullable ControlUnit controlUnit,
        List<ImmediateUnit> immediateUnits,
        List<Template> templates,
        List<String> immediateSlots) {

    public enum Flag {
        TRIGGER_INVALIDATES_OLD_RESULTS,
        ALWAYS_WRITE_BACK_RESULTS,
        FU_ORDERED,
        LITTLE_ENDIAN,
        BITNESS64
    }

    /** A link from one bus to another. No program can use it. */
    public record Bridge(String name, String sourceBus, String destinationBus) {}

    public Machine {
        // An enum set iterates in a fixed order, which keeps hashes of the machine stable.
        flags = Collections.unmodifiableSet(flags.isEmpty() ? EnumSet.noneOf(Flag.class) : EnumSet.copyOf(flags));
    }

    public Machine withBuses(List<Bus> changed) {
        return new Machine(
                flags,
                changed,
                sockets,
                bridges,
                functionUnits,
                registerFiles,
                addressSpaces,
                controlUnit,
                immediateUnits,
                templates,
                immediateSlots);
    }

    public boolean littleEndian() {
        return flags.contains(Flag.LITTLE_ENDIAN);
    }

    /** Whether each result must go to exactly one register, even if every reader takes it from its port. */
    public boolean writesBackResults() {
        return flags.contains(Flag.ALWAYS_WRITE_BACK_RESULTS);
    }

    public int wordBits() {
        return flags.contains(Flag.BITNESS64) ? 64 : 32;
    }

    public Optional<AddressSpace> addressSpace(String name) {
        return addressSpaces.stream().filter(space -> space.name().equals(name)).findFirst();
    }

    /** The space that holds instructions. */
    public Optional<AddressSpace> codeSpace() {
        String name = controlUnit == null ? null : controlUnit.unit().addressSpace();
        return name == null ? Optional.empty() : addressSpace(name);
    }

    /** How many addresses of the code space the program counter and return-address ports reach, or 0 without one. */
    public long codeWords() {
        ControlUnit control = controlUnit;
        if (control == null) {
            return 0;
        }
        int bits = Stream.concat(
                        control.unit().ports().stream().filter(Port::triggers),
                        control.specialPorts().stream()
                                .filter(port -> port.name().equals(control.returnAddressPort())))
                .mapToInt(Port::width)
                .reduce(Long.SIZE - 2, Math::min);
        return codeSpace()
                .map(space -> Math.max(0, Math.min(space.maxAddress(), (1L << bits) - 1) - space.minAddress() + 1))
                .orElse(0L);
    }

    /** The spaces that some function unit accesses. */
    public List<AddressSpace> dataSpaces() {
        return addressSpaces.stream()
                .filter(space ->
                        functionUnits.stream().anyMatch(unit -> space.name().equals(unit.addressSpace())))
                .toList();
    }

    /** The space behind C's {@code address_space(id)}. A machine's only data space serves every id. */
    public Optional<AddressSpace> dataSpace(int id) {
        List<AddressSpace> spaces = dataSpaces();
        return spaces.stream()
                .filter(space -> spaces.size() == 1 || space.ids().contains(id))
                .findFirst();
    }
}
