package convoy.common.job;

import convoy.common.ConvoyException;
import java.util.Optional;

/**
 * A processor for which LLVM itself generates ELF objects.
 *
 * @param cpu as for {@code -mcpu}, or empty
 * @param features as for {@code -mattr}, or empty
 */
public record NativeTarget(String triple, String cpu, String features, Relocation relocation) {
    /** Where the objects may be linked. */
    public enum Relocation {
        /** Only into a program at a fixed address. */
        STATIC,
        /** Into any program. */
        PIE,
        /** Into a shared library too. */
        PIC
    }

    public enum Architecture {
        X86_64,
        AARCH64
    }

    /** An architecture alone means Linux. */
    public static NativeTarget of(String triple) {
        return new NativeTarget(triple.contains("-") ? triple : triple + "-linux-gnu", "", "", Relocation.PIE);
    }

    public NativeTarget withCpu(String otherCpu, String otherFeatures) {
        return new NativeTarget(triple, otherCpu, otherFeatures, relocation);
    }

    public NativeTarget with(Relocation other) {
        return new NativeTarget(triple, cpu, features, other);
    }

    public static Optional<Architecture> architectureOf(String triple) {
        return switch (triple.split("-", 2)[0]) {
            case "x86_64", "amd64" -> Optional.of(Architecture.X86_64);
            case "aarch64", "arm64" -> Optional.of(Architecture.AARCH64);
            default -> Optional.empty();
        };
    }

    public Architecture architecture() {
        return architectureOf(triple)
                .orElseThrow(() -> new ConvoyException("cannot compile for '" + triple
                        + "': the native targets are x86_64 and aarch64, as in x86_64-linux-gnu"));
    }

    /** Throws unless LLVM can be given these values. */
    public void check() {
        architecture();
        if (!triple.matches(
                "\\w+(-[a-z]+)?-(linux(-gnu|-musl|-android\\d*)?|(free|net|open)bsd[\\d.]*|none(-elf)?|elf)")) {
            throw new ConvoyException("cannot compile for '" + triple
                    + "': the system must be Linux, a BSD or none-elf, since the objects are ELF with 64-bit pointers");
        }
        // LLVM takes "help" as an order to print.
        if (!cpu.matches("[\\w.-]{0,100}") || cpu.equals("help")) {
            throw new ConvoyException("-mcpu: '" + cpu + "' is not the name of a processor");
        }
        if (!features.matches("(?:[+-][\\w.-]++(?:,|$))*+") || features.contains("help")) {
            throw new ConvoyException("-mattr takes features as in +avx2,-fma, not '" + features + "'");
        }
    }
}
