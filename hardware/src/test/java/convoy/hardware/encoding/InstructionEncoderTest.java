package convoy.hardware.encoding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.common.TestFiles;
import convoy.common.machine.AdfReader;
import convoy.common.machine.AdfWriter;
import convoy.common.machine.Bus;
import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.common.program.Bits;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Terminal;
import convoy.common.sim.RandomProgram;
import convoy.common.testing.RandomMachines;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InstructionEncoderTest {
    private static Machine edited(Machine machine, String pattern, String replacement) {
        String text = new String(AdfWriter.write(machine), UTF_8);
        assertThat(text).containsPattern(pattern);
        return AdfReader.read("m.adf", text.replaceAll(pattern, replacement).getBytes(UTF_8));
    }

    /** What an instruction does, whatever the order of its moves and the spelling of its constants. */
    private static List<Object> meaning(Instruction instruction, Machine machine) {
        long mask = Bits.mask(machine.wordBits());
        Stream<Object> moves = instruction.moves().stream()
                .sorted(Comparator.comparingInt(Move::bus))
                .map(move -> List.of(
                        move.bus(),
                        Bus.Condition.of(move.guard()),
                        meaning(move.source(), mask),
                        withoutHint(move.destination(), machine)));
        return Stream.concat(
                        moves,
                        instruction.immediates().stream()
                                .map(each -> List.of(each.destination(), Bits.valueOf(each.value()) & mask)))
                .toList();
    }

    private static Terminal withoutHint(Terminal destination, Machine machine) {
        return destination instanceof Terminal.UnitPort named
                        && !new MachineIndex(machine)
                                .port(named.unit(), named.port())
                                .triggers()
                ? new Terminal.UnitPort(named.unit(), named.port(), null)
                : destination;
    }

    private static Object meaning(Terminal source, long mask) {
        if (source instanceof Terminal.UnitPort named) {
            return named.unit() + "." + named.port();
        }
        return source instanceof Terminal.ShortImmediate immediate ? Bits.valueOf(immediate.value()) & mask : source;
    }

    private static void assertRoundTrip(InstructionFormat format, long seed) {
        Machine machine = format.machine();
        InstructionEncoder encoder = new InstructionEncoder(format);
        for (Instruction instruction : RandomProgram.of(machine, seed, 24).instructions()) {
            assertThat(meaning(InstructionDecoder.decode(format, encoder.encode(instruction)), machine))
                    .as("seed %d", seed)
                    .isEqualTo(meaning(instruction, machine));
        }
    }

    @Test
    void wordsDecodeToTheirInstructionsOnRandomMachines() {
        for (int seed = 0; seed < 40; seed++) {
            Machine machine = RandomMachines.valid(seed);
            if (seed % 2 == 1) {
                machine = edited(machine, "<segment ", "<guard><always-false/></guard><segment ");
            }
            assertThat(DefaultEncoding.decodable(machine)).isEqualTo(DefaultEncoding.of(machine));
            assertRoundTrip(InstructionFormat.of(machine), seed);
        }
    }

    @Test
    void anOverriddenEncodingIsFollowed() {
        Machine machine = TestFiles.example("dsp");
        String bem = new String(BemWriter.write(DefaultEncoding.of(machine)), UTF_8)
                .replaceAll("(<pos>\\d+</pos>\\s*<extra-bits>)0", "$12");
        InstructionFormat format = InstructionFormat.of(machine, BemReader.read("m.bem", bem.getBytes(UTF_8)));

        assertThat(format.width()).isGreaterThan(InstructionFormat.of(machine).width());
        assertRoundTrip(format, 1);
    }

    @Test
    void guardsAreNumberedInTheOrderOfTheFile() {
        Machine machine =
                edited(TestFiles.example("dsp"), "(?s)(<guard><always-true/></guard>)(.*?)<segment", "$2$1<segment");
        InstructionFormat.Slot slot = InstructionFormat.of(machine).slots().get(0);

        assertThat(slot.bus().guards()).isNotEmpty();
        assertThat(slot.guards())
                .containsEntry(Bus.Condition.ALWAYS, (long) slot.bus().guards().size())
                .containsEntry(Bus.Condition.of(slot.bus().guards().get(0)), 0L);
        assertThat(AdfReader.read("m.adf", AdfWriter.write(machine))).isEqualTo(machine);
    }

    @Test
    void socketsAreNumberedAlongTheSegmentsOfTheirBus() {
        String adf = """
                <adf><bus name="B"><width>32</width>
                  <segment name="tail"><writes-to/></segment><segment name="head"><writes-to>tail</writes-to></segment>
                  <short-immediate><extension>zero</extension><width>0</width></short-immediate></bus>
                <socket name="far"><writes-to><bus>B</bus><segment>tail</segment></writes-to></socket>
                <socket name="near"><writes-to><bus>B</bus><segment>head</segment></writes-to></socket></adf>""";
        Machine machine = AdfReader.read("m.adf", adf.getBytes(UTF_8));

        assertThat(new String(BemWriter.write(DefaultEncoding.of(machine)), UTF_8))
                .containsPattern("\"near\">\\s*<map[^>]*>1<")
                .containsPattern("\"far\">\\s*<map[^>]*>2<");
        assertThat(AdfReader.read("m.adf", AdfWriter.write(machine))).isEqualTo(machine);
    }

    @Test
    void aSocketOfBothRegistersAndAResultNeedsTheDecodableEncoding() {
        Machine machine = edited(RandomMachines.valid32(3), "<connects-to>alu0_out1<", "<connects-to>rf0_r1<");

        assertThat(Ambiguities.of(InstructionFormat.of(machine, DefaultEncoding.of(machine))))
                .containsExactly("at socket 'rf0_r1', the same bits can mean alu0.out1 and a register of rf0");
        assertThat(Ambiguities.of(InstructionFormat.of(machine))).isEmpty();
        assertRoundTrip(InstructionFormat.of(machine), 3);
    }

    @Test
    void prefixCodesAreShortestBeforeTheWidestPayloads() {
        assertThat(PrefixCodes.assign(List.of(0, 5, 3, 5, 0), width -> width, (width, code) -> code))
                .containsExactly(new Code(0, 2), new Code(1, 2), new Code(4, 3), new Code(5, 3), new Code(6, 3));
    }

    @Test
    void onlyAddressesOfCodeMoveWithTheInstructionMemory() {
        Machine machine = TestFiles.example("dsp");
        InstructionFormat format = InstructionFormat.of(machine);
        String code = machine.codeSpace().orElseThrow().name();
        Terminal register = new Terminal.Register(machine.registerFiles().get(0).name(), 1);
        InstructionEncoder moved = new InstructionEncoder(format, 10);
        InstructionEncoder plain = new InstructionEncoder(format, 0);

        assertThat(moved.encode(load(new Constant.Address(3, code), register)))
                .isEqualTo(plain.encode(load(new Constant.Literal(13), register)));
        assertThat(moved.encode(load(new Constant.Address(3, "data"), register)))
                .isEqualTo(plain.encode(load(new Constant.Literal(3), register)));
        assertThatThrownBy(() -> new InstructionEncoder(format, 1L << 40)
                        .encode(List.of(Instruction.EMPTY, load(new Constant.Address(3, code), register))))
                .hasMessageStartingWith("instruction 1: the address 1099511627779 does not fit");
    }

    @Test
    void aRegisterPastTheFileIsRefused() {
        Machine machine = TestFiles.example("dsp");
        Terminal register = new Terminal.Register(machine.registerFiles().get(0).name(), 999);

        assertThatThrownBy(() -> new InstructionEncoder(InstructionFormat.of(machine))
                        .encode(load(new Constant.Literal(1), register)))
                .hasMessageContaining("there is no register");
    }

    private static Instruction load(Constant value, Terminal register) {
        return new Instruction(List.of(new Move(0, null, new Terminal.ShortImmediate(value), register)), List.of());
    }
}
