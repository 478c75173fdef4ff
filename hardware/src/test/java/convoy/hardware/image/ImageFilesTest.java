package convoy.hardware.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.common.TestFiles;
import convoy.common.machine.AddressSpace;
import convoy.common.machine.AdfReader;
import convoy.common.machine.Machine;
import convoy.common.program.Instruction;
import convoy.common.program.Program;
import convoy.common.program.Program.DataRelocation;
import convoy.common.program.Program.DataSection;
import convoy.common.program.tpef.TpefReader;
import convoy.common.sim.RandomProgram;
import convoy.common.testing.RandomMachines;
import convoy.hardware.encoding.DefaultEncoding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ImageFilesTest {
    private static final Machine LITTLE = TestFiles.example("dsp");
    private static final AddressSpace DATA = LITTLE.dataSpaces().get(0);

    private static Map<String, byte[]> files(Machine machine, String name, Program program, Compression compression) {
        return ImageFiles.of(
                machine,
                DefaultEncoding.of(machine),
                new TreeMap<>(Map.of(name, program)),
                new ImageFiles.Options(ImageFormat.ASCII, ImageFormat.ASCII, 1, Map.of(), compression, "tta0"));
    }

    private static Program withData(DataSection... sections) {
        return new Program(List.of(Instruction.EMPTY), List.of(), List.of(), List.of(sections), List.of(), null);
    }

    private static DataSection bytes(long start, byte... values) {
        return new DataSection(DATA.name(), start, values.length, values, List.of());
    }

    private static String text(ImageFormat format, Image image, boolean instructions) {
        return new String(format.write(image, instructions, "core"), UTF_8);
    }

    @Test
    void instructionImagesAreThoseOfGeneratebits() throws IOException {
        List<Path> images;
        try (Stream<Path> all = Files.list(TestFiles.shared("conformance"))) {
            images = all.filter(file -> file.toString().endsWith(".img")).toList();
        }
        assertThat(images).hasSizeGreaterThanOrEqualTo(25);
        for (Path image : images) {
            String name = image.getFileName().toString();
            String tpef = name.replace(".img", ".tpef");
            Machine machine = AdfReader.read(TestFiles.shared("machines/" + name.split("\\.", 2)[0] + ".adf"));
            Program program = TpefReader.read(tpef, Files.readAllBytes(image.resolveSibling(tpef)), machine);

            assertThat(files(machine, tpef, program, Compression.NONE)).containsEntry(name, Files.readAllBytes(image));
        }
    }

    @Test
    void eachFormatSpellsWordsItsOwnWay() {
        Image image = Image.of(18, List.of(BitSet.valueOf(new long[] {0x20A01}), BitSet.valueOf(new long[] {3})));
        String first = "100000101000000001";
        String second = "000000000000000011";

        assertThat(text(ImageFormat.ASCII, image, true)).isEqualTo(first + "\n" + second + "\n");
        assertThat(text(ImageFormat.ASCII, image, false)).isEqualTo(first + "\n" + second);
        assertThat(text(ImageFormat.ARRAY, image, true)).isEqualTo("\"" + first + "\",\n\"" + second + "\"");
        assertThat(text(ImageFormat.HEX, image, true)).isEqualTo("20a01\n00003\n");
        assertThat(ImageFormat.BINARY.write(image, true, "")).containsExactly(0x82, 0x80, 0x40, 0x00, 0x30);
        assertThat(ImageFormat.BIN2N.write(image, true, "")).containsExactly(1, 0x0A, 2, 0, 3, 0, 0, 0);
        assertThat(text(ImageFormat.COE, image, true)).endsWith("vector=\n" + first + ",\n" + second + ";\n");
        assertThat(text(ImageFormat.MIF, image, true))
                .contains("WIDTH = 18;\nDEPTH = 2;\n")
                .endsWith("BEGIN\n0   :   " + first + ";\n1   :   " + second + ";\nEND;\n");
        assertThat(text(ImageFormat.VHDL, image, false))
                .contains("std_logic_vector(18-1 downto 0)")
                .endsWith("\"" + second + "\");\n\nend core_dmem_image;\n");
    }

    @Test
    void anEmptyMemoryIsAZeroWordOrAnEmptyFile() {
        Image empty = DataImage.of(LITTLE, withData(), DATA, 2, 0);

        assertThat(text(ImageFormat.HEX, empty, false)).isEqualTo("0000\n");
        assertThat(text(ImageFormat.MIF, empty, false)).contains("DEPTH = 1;");
        for (ImageFormat format : List.of(ImageFormat.ASCII, ImageFormat.BINARY, ImageFormat.BIN2N)) {
            assertThat(format.write(empty, false, "")).isEmpty();
        }
    }

    @Test
    void dataFollowsTheByteOrderAndGapsAreZero() {
        Machine big = TestFiles.edited("dsp", "<little-endian/>", "");
        Program program = withData(
                bytes(5, (byte) 1, (byte) 2),
                bytes(12, (byte) 0xFE),
                new DataSection(DATA.name(), 100, 8, null, List.of()));

        assertThat(text(ImageFormat.HEX, DataImage.of(LITTLE, program, DATA, 4, 0), false))
                .isEqualTo("00000000\n00020100\n00000000\n000000fe\n");
        assertThat(text(ImageFormat.HEX, DataImage.of(big, program, DATA, 4, 4), false))
                .isEqualTo("00010200\n00000000\nfe000000\n");
        assertThatThrownBy(() -> DataImage.of(big, program, DATA, 4, 8)).hasMessageEndingWith("has data at 5");
    }

    @Test
    void aFunctionPointerInDataMovesWithTheInstructionMemory() {
        String code = LITTLE.codeSpace().orElseThrow().name();
        Machine machine = TestFiles.edited("dsp", "(?s)(space name=\"" + code + "\">.*?<min-address>)0", "$1256");
        Program program = withData(new DataSection(
                DATA.name(),
                0,
                8,
                new byte[] {7, 0, 0, 0, 7, 0, 0, 0},
                List.of(new DataRelocation(0, 4, code), new DataRelocation(4, 4, DATA.name()))));

        assertThat(text(ImageFormat.HEX, DataImage.of(machine, program, DATA, 4, 0), false))
                .isEqualTo("00000107\n00000007\n");
    }

    @Test
    void aHugeImageIsRefusedBeforeItIsMade() {
        AddressSpace huge = new AddressSpace(DATA.name(), 8, 0, 0xFFFFFFFFL, true, List.of());

        assertThatThrownBy(() -> DataImage.of(LITTLE, withData(bytes(1L << 31, (byte) 1)), huge, 4, 0))
                .hasMessageEndingWith("larger than the limit of 32 MiB");
    }

    @Test
    void theDecompressorRestoresEveryWord() {
        for (int seed = 0; seed < 8; seed++) {
            Machine machine = RandomMachines.valid(seed);
            Program program = RandomProgram.of(machine, seed, 16);
            List<String> plain = lines(files(machine, "p.tpef", program, Compression.NONE));
            for (Compression compression : List.of(Compression.INSTRUCTION, Compression.MOVE_SLOT)) {
                Map<String, byte[]> files = files(machine, "p.tpef", program, compression);
                String vhdl = new String(files.get("idecompressor.vhdl"), UTF_8);

                assertThat(lines(files).stream().map(word -> expand(vhdl, word)))
                        .isEqualTo(plain);
                assertThat(new String(files.get("tta0_imem_mau_pkg.vh"), UTF_8))
                        .contains("= " + lines(files).get(0).length() + "\n");
            }
        }
    }

    private static List<String> lines(Map<String, byte[]> files) {
        return new String(files.get("p.img"), UTF_8).lines().toList();
    }

    /** Does what the assignments to {@code instructionword} say, which come from left to right. */
    private static String expand(String vhdl, String word) {
        StringBuilder expanded = new StringBuilder();
        Matcher lookup = Pattern.compile("<= (dictionary\\d+)?.*fetchblock\\((\\d+) downto (\\d+)")
                .matcher(vhdl);
        while (lookup.find()) {
            String bits = word.substring(
                    word.length() - 1 - Integer.parseInt(lookup.group(2)),
                    word.length() - Integer.parseInt(lookup.group(3)));
            expanded.append(
                    lookup.group(1) == null
                            ? bits
                            : vhdl.replaceFirst(
                                    "(?s).*constant " + lookup.group(1) + " .*? " + Integer.parseInt(bits, 2)
                                            + " => \"([01]*).*",
                                    "$1"));
        }
        return expanded.toString();
    }
}
