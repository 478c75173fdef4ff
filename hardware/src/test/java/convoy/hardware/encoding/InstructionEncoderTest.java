package convoy.hardware.encoding;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.TestFiles;
import convoy.common.machine.AdfReader;
import convoy.common.machine.Machine;
import convoy.common.program.Program;
import convoy.common.program.tpef.TpefReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InstructionEncoderTest {
    @Test
    void wordsAreThoseOfGeneratebits() throws IOException {
        List<Path> images;
        try (Stream<Path> files = Files.list(TestFiles.shared("conformance"))) {
            images = files.filter(file -> file.toString().endsWith(".img")).toList();
        }
        assertThat(images).hasSizeGreaterThanOrEqualTo(25);
        for (Path image : images) {
            String name = image.getFileName().toString();
            Machine machine = AdfReader.read(TestFiles.shared("machines/" + name.split("\\.", 2)[0] + ".adf"));
            Program program = TpefReader.read(
                    name, Files.readAllBytes(image.resolveSibling(name.replace(".img", ".tpef"))), machine);
            InstructionFormat format = InstructionFormat.of(machine);
            List<BitSet> words = new InstructionEncoder(format).encode(program.instructions());
            assertThat(words.stream().map(w -> {
                        StringBuilder s = new StringBuilder();
                        for (int i = format.width() - 1; i >= 0; i--) {
                            s.append(w.get(i) ? '1' : '0');
                        }
                        return s.toString();
                    }))
                    .as(name)
                    .containsExactlyElementsOf(Files.readAllLines(image));
        }
    }
}
