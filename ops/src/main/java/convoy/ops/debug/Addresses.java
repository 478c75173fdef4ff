package convoy.ops.debug;

import convoy.common.ConvoyException;
import convoy.common.machine.AddressSpace;
import java.util.Locale;

/** Addresses as the protocol passes them: a number, and then {@code @SPACE} unless it is in the main space. */
final class Addresses {
    private Addresses() {}

    static String hex(long address) {
        return "0x" + Long.toHexString(address);
    }

    static String reference(ProgramIndex index, AddressSpace space, long address) {
        return hex(address) + (space.equals(index.mainSpace()) ? "" : "@" + space.name());
    }

    static long number(String reference) {
        String text = reference.split("@", 2)[0].strip().toLowerCase(Locale.ROOT);
        try {
            return text.startsWith("0x") ? Long.parseUnsignedLong(text.substring(2), 16) : Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw new ConvoyException("'" + reference + "' is no address", e);
        }
    }

    static AddressSpace space(ProgramIndex index, String reference) {
        String[] parts = reference.split("@", 2);
        return parts.length == 1
                ? index.mainSpace()
                : index.machine.dataSpaces().stream()
                        .filter(space -> space.name().equals(parts[1]))
                        .findFirst()
                        .orElseThrow(
                                () -> new ConvoyException("the machine has no data address space '" + parts[1] + "'"));
    }
}
