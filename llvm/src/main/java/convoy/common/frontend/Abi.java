package convoy.common.frontend;

import convoy.common.ConvoyException;
import convoy.common.machine.Machine;
import java.util.ArrayList;
import java.util.List;

/**
 * The sizes and byte order of C's types. Clang knows only the two 32-bit TTA targets with narrow types, so the others
 * borrow a target that has the right sizes and a plain pointer for {@code va_list}.
 */
public enum Abi {
    BIG_32("tce-tut-llvm", false, 32, false),
    LITTLE_32("tcele-tut-llvm", true, 32, false),
    BIG_32_WIDE("sparc", false, 32, true),
    LITTLE_32_WIDE("sparcel", true, 32, true),
    LITTLE_64("riscv64", true, 64, true);

    private final String clangTarget;
    private final boolean littleEndian;
    private final int wordBits;
    private final boolean wideTypes;

    Abi(String clangTarget, boolean littleEndian, int wordBits, boolean wideTypes) {
        this.clangTarget = clangTarget;
        this.littleEndian = littleEndian;
        this.wordBits = wordBits;
        this.wideTypes = wideTypes;
    }

    /** {@code wideTypes} asks for 64-bit {@code long long} and {@code double}, which 64-bit machines always have. */
    public static Abi of(Machine machine, boolean wideTypes) {
        return of(machine.littleEndian(), machine.wordBits(), wideTypes);
    }

    public static Abi of(boolean littleEndian, int wordBits, boolean wideTypes) {
        if (wordBits == 64) {
            if (!littleEndian) {
                throw new ConvoyException("a 64-bit machine must be little-endian: add <little-endian/> to the ADF");
            }
            return LITTLE_64;
        }
        if (wideTypes) {
            return littleEndian ? LITTLE_32_WIDE : BIG_32_WIDE;
        }
        return littleEndian ? LITTLE_32 : BIG_32;
    }

    public boolean littleEndian() {
        return littleEndian;
    }

    public int wordBits() {
        return wordBits;
    }

    public boolean wideTypes() {
        return wideTypes;
    }

    /** The value of {@code --abi} that selects these types. */
    public String option() {
        return wideTypes ? "--abi=c99" : "--abi=oacc";
    }

    /** Whether Clang passes arguments as this ABI does when it compiles for a triple. */
    public boolean isFollowedBy(String triple) {
        return triple.startsWith("tce") || (wordBits == 32 && triple.startsWith(clangTarget));
    }

    /** The ABI with the other sizes of types. A 64-bit machine has only one. */
    Abi counterpart() {
        return of(littleEndian, wordBits, !wideTypes);
    }

    public Abi withWideTypes() {
        return of(littleEndian, wordBits, true);
    }

    /** The triple that modules carry after the front end, so that LLVM assumes nothing of a borrowed target. */
    public String triple() {
        return littleEndian ? "tcele-tut-unknown-llvm" : "tce-tut-unknown-llvm";
    }

    public String dataLayout() {
        String order = littleEndian ? "e" : "E";
        if (wordBits == 64) {
            return order + "-m:e-p:64:64-i64:64-i128:128-n32:64-S128";
        }
        if (wideTypes) {
            return order + "-m:e-p:32:32-i64:64-i128:128-f128:64-n32-S64";
        }
        return order + "-p:32:32:32-i1:8:8-i8:8:32-i16:16:32-i32:32:32-i64:32:32-f32:32:32-f64:32:32"
                + "-v64:32:32-v128:32:32-v256:32:32-v512:32:32-v1024:32:32-a0:0:32-n32";
    }

    /** Selects the target, with oacc's predefined macros and none of a borrowed target's. */
    List<String> clangFlags() {
        List<String> flags = new ArrayList<>(List.of("--target=" + clangTarget, "-fsigned-char", "-D__CONVOY__"));
        if (!wideTypes) {
            return flags;
        }
        String undefined;
        String defined = "__TCE__ __TCE_V1__" + (littleEndian ? " __TCELE__ __TCELE_V1__" : "");
        if (wordBits == 64) {
            flags.addAll(List.of("-march=rv64ia", "-mabi=lp64", "-Xclang", "-mlong-double-64"));
            undefined = "__riscv __riscv_a __riscv_arch_test __riscv_atomic __riscv_cmodel_medlow __riscv_i"
                    + " __riscv_float_abi_soft __riscv_misaligned_avoid __riscv_v_intrinsic __riscv_xlen"
                    + " __riscv_zaamo __riscv_zalrsc";
            defined += " __tcele64__ __TCELE64__ __TCELE64_V1__ __TCE64__";
        } else {
            undefined = "sparc __sparc __sparc__ __sparcv8 __sparcv8__ __REGISTER_PREFIX__";
            defined += littleEndian ? " __tcele__" : " __tce__";
        }
        for (String macro : (undefined + " __ELF__").split(" ", -1)) {
            flags.add("-U" + macro);
        }
        for (String macro : defined.split(" ", -1)) {
            flags.add("-D" + macro);
        }
        return flags;
    }
}
