package convoy.hardware.encoding;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.common.ConvoyException;
import convoy.common.TestFiles;
import convoy.common.machine.AdfReader;
import convoy.common.machine.Machine;
import convoy.common.testing.RandomMachines;
import convoy.hardware.encoding.InstructionFormat.Match;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BemReaderTest {
    private static final Machine MACHINE = TestFiles.example("dsp");
    private static final String TEXT = new String(BemWriter.write(DefaultEncoding.of(MACHINE)), UTF_8);

    private static InstructionFormat format(Machine machine, byte[] bem) {
        return InstructionFormat.of(machine, BemReader.read("m.bem", bem));
    }

    @Test
    void whatIsWrittenIsReadBack() {
        for (int seed = 0; seed < 12; seed++) {
            Machine machine = RandomMachines.valid(seed);
            assertThat(format(machine, BemWriter.write(DefaultEncoding.of(machine))))
                    .isEqualTo(InstructionFormat.of(machine));
        }
    }

    @Test
    void theWayAFileWasSavedMakesNoDifference() {
        InstructionFormat expected = InstructionFormat.of(MACHINE);
        assertThat(format(MACHINE, ("\uFEFF" + TEXT.replace("\n", "\r\n")).getBytes(UTF_8)))
                .isEqualTo(expected);
        assertThat(format(MACHINE, TEXT.replace("UTF-8", "UTF-16").getBytes(UTF_16)))
                .isEqualTo(expected);
        assertThat(format(MACHINE, TEXT.replace("\"add\"", "\"ADD\"").getBytes(UTF_8)))
                .isEqualTo(expected);
    }

    @Test
    void anOldFileGivesZeroABitAndACodeMayLieOnTheRight() {
        String bem = """
                <adf-encoding version="1.0"><slot name="B"><pos>0</pos><extra-bits>0</extra-bits>
                <source><pos>0</pos><extra-bits>0</extra-bits><id-pos>right</id-pos>
                  <immediate width="8"><map extra-bits="0">0</map></immediate>
                  <no-operation><map extra-bits="1">1</map></no-operation>
                </source></slot></adf-encoding>""";
        String adf = """
                <adf><bus name="B"><width>32</width>
                <short-immediate><extension>zero</extension><width>8</width></short-immediate></bus></adf>""";
        InstructionFormat.Slot slot = format(AdfReader.read("m.adf", adf.getBytes(UTF_8)), bem.getBytes(UTF_8))
                .slots()
                .get(0);

        assertThat(slot.sources().get(0).code()).containsExactly(new Match(new Field(0, 1), 0));
        assertThat(slot.sources().get(0).operand()).isEqualTo(new Field(1, 8));
        assertThat(slot.idle()).containsExactly(new Match(new Field(0, 2), 1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            required-version="1.5"; required-version="2"; m.bem:2: the file needs a reader newer than version 1.5
            <pos>1<; <pos>0<; two fields have position 0
            <id-pos>left; <id-pos>middle; id-pos must be left or right, not 'middle'
            codes="; codes="x; there is no <map-ports> named 'x
            <encoding>1<; <encoding>-1<; encoding must be a whole number from 0
            (<no-operation>\\s*<map extra-bits=")\\d+">\\d+; $10">0; cannot be told from an earlier one
            >1</reg-guard-code>; >0</reg-guard-code>; the code 0 is given twice
            <slot name="; <slot name="x; which the machine lacks
            <socket name="; <socket name="x; the encoding has no code for socket
            operation="add"; operation="plus"; .add at socket
            index-width="5"; index-width="4"; the encoding has no code for the 32 registers of
            <immediate width="\\d+"; <immediate width="1"; -bit immediate in the source field of bus
            <always-true-guard-code>0</always-true-guard-code>; ''; no code for guard always-true of bus
            (?s)<no-operation>.*?</no-operation>; ''; the encoding has no code that leaves bus
            <map name="; <map name="x; the encoding has no code for template
            """)
    void aFaultIsNamed(String pattern, String replacement, String message) {
        assertThat(TEXT).containsPattern(pattern);
        assertThatThrownBy(() ->
                        format(MACHINE, TEXT.replaceAll(pattern, replacement).getBytes(UTF_8)))
                .isInstanceOf(ConvoyException.class)
                .hasMessageContaining(message);
    }
}
