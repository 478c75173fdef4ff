package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImageCommandTest {
    @TempDir
    Path directory;

    private Path program;
    private Path images;

    @BeforeEach
    void assemble() throws IOException {
        Path source = Files.writeString(
                directory.resolve("p.tceasm"), "DATA data 16;\nDA 4 1:1 1:2 1:3 1:4;\nCODE;\n... ;\n");
        program = directory.resolve("my p.tpef");
        images = directory.resolve("new/images");
        Invocation.of("asm", "-a", Invocation.DSP, "-o", program, source).succeeded();
    }

    private Invocation image(Object... arguments) {
        return Invocation.of("image", "-a", Invocation.DSP, "-o", images, List.of(arguments));
    }

    @Test
    void filesAreNamedAfterTheProgram() {
        image(
                        program,
                        "--format",
                        "mif",
                        "--data-format",
                        "hex",
                        "--data-width",
                        2,
                        "--data-start",
                        "data,0x10",
                        "-e",
                        "core")
                .succeeded();

        assertThat(images.toFile().list())
                .containsExactlyInAnyOrder(
                        "my p.mif", "my p_data.img", "core_imem_mau_pkg.vhdl", "core_imem_mau_pkg.vh");
        assertThat(images.resolve("my p_data.img")).hasContent("0201\n0403\n");
    }

    @Test
    void anEditedEncodingIsUsedIfItSuitsTheMachine() throws IOException {
        image(program, "--write-bem").succeeded();
        int width = Files.readString(images.resolve("my p.img")).length();
        String text = Files.readString(images.resolve("dsp.bem"));
        Path bem = directory.resolve("own.bem");

        Files.writeString(bem, text.replaceFirst("(<source>\\s*<pos>1</pos>\\s*<extra-bits>)0", "$13"));
        image(program, "--bem", bem, "--compress", "none").succeeded();
        assertThat(images.resolve("my p.img")).hasSize(width + 3L);

        Files.writeString(bem, text.replace("\"add\"", "\"plus\""));
        assertThat(image(program, "--bem", bem).errors())
                .contains("own.bem: the encoding has no code for alu0.in1t.add");
    }

    @Test
    void aMistakeWritesNothing() {
        assertThat(image().errors()).contains("Name a program");
        assertThat(image(program, "--data-width", 0).errors()).contains("--data-width must be from 1");
        assertThat(image(program, "--data-start", "rom,4").errors()).contains("no address space 'rom'");
        assertThat(image(program, "--data-start", 20).errors()).contains("the program has data at 16");
        assertThat(image(program, "--entity", "../x").errors()).contains("must be a VHDL identifier");
        assertThat(images).doesNotExist();
    }
}
