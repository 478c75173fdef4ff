package convoy.explore.design;

import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.explore.machine.NewMachine;
import java.util.List;
import java.util.stream.Stream;

/** The base operations that plain C can use, under the names that they have for a word size and byte order. */
record Palette(NewMachine.Words words) {
    static Palette of(Machine machine) {
        return new Palette(
                machine.wordBits() == Long.SIZE
                        ? NewMachine.Words.LITTLE_ENDIAN_64
                        : machine.littleEndian() ? NewMachine.Words.LITTLE_ENDIAN_32 : NewMachine.Words.BIG_ENDIAN_32);
    }

    /** These stay even if the programs never use them, so that other C runs well too. */
    List<String> essential() {
        return Stream.of(onWords("add sub and ior xor eq gt gtu"), shifts(), words.memoryOperations())
                .flatMap(List::stream)
                .toList();
    }

    List<String> shifts() {
        return onWords("shl shr shru");
    }

    /** What the smallest machines have instead of a barrel shifter. */
    List<String> fixedShifts() {
        return Stream.of("shr1_", "shru1_", "shru4_", "shl4_")
                .map(name -> name + (isWide() ? Long.SIZE : Integer.SIZE))
                .toList();
    }

    /** The compiler uses each of these wherever it can, so one run tells which of them the programs want. */
    List<String> optional() {
        return Stream.of(
                        onWords("ne ge geu min max minu maxu abs rotl shl1add shl2add shl3add"),
                        onWords("mul mac mulhiu div divu mod modu"),
                        named(isWide() ? "sxq64 sxh64 sxw64 zxw64" : "sxqw sxhw"),
                        named("addf subf mulf divf sqrtf eqf gtf gef cif cifu cfi cfiu"),
                        indexed())
                .flatMap(List::stream)
                .toList();
    }

    /** Loads and stores that add a base and an offset. */
    List<String> indexed() {
        return words.memoryOperations().stream()
                .map(name -> "a" + name)
                .filter(name -> !isWide() && isBase(name))
                .toList();
    }

    List<String> select() {
        return onWords("select");
    }

    /** Branches compare only 32 bits. */
    List<String> branches() {
        return isWide() ? List.of() : named("beq bne bgt bgtu ble bleu");
    }

    List<String> hardwareLoop() {
        return isWide() ? List.of() : named("hwloop");
    }

    private boolean isWide() {
        return words == NewMachine.Words.LITTLE_ENDIAN_64;
    }

    private List<String> onWords(String names) {
        return named(names).stream()
                .map(name -> isWide() ? name + "64" : name)
                .filter(Palette::isBase)
                .toList();
    }

    private static List<String> named(String names) {
        return List.of(names.split(" ", -1));
    }

    private static boolean isBase(String name) {
        return OperationSet.BASE.find(name).isPresent();
    }
}
