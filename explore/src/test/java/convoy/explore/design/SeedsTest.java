package convoy.explore.design;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.machine.AddressSpace;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.explore.machine.Examples;
import convoy.explore.machine.NewMachine;
import convoy.explore.machine.Operations;
import convoy.explore.machine.Units;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SeedsTest {
    private static final Sketch SURVEY = Seeds.fromNothing(OperationSet.BASE);

    private static Sketch sized(Sketch survey, Map<String, Integer> executed, int luts) {
        Mix mix = Mix.of(Points.of(survey, 1000, executed));
        Sketch seed =
                Seeds.sized(mix, Seeds.STYLES.get(0), luts, Integer.MAX_VALUE).sketch();
        Examples.sound(seed.machine());
        assertThat(seed.cost().omitted()).isEmpty();
        return seed;
    }

    @Test
    void aMachineFillsItsLutsWithWhatTheProgramsExecute() {
        Map<String, Integer> executed = Map.of("add", 600, "xor", 300, "ld32", 200, "mul", 200);

        for (int luts : List.of(1500, 3000)) {
            Sketch seed = sized(SURVEY, executed, luts);

            assertThat(seed.cost().luts()).isBetween(luts * 3 / 4, luts);
            assertThat(seed.operationNames())
                    .contains("mul", "stdout")
                    .containsAll(Palette.of(seed.machine()).essential())
                    .doesNotContain("div", "addf");
        }
    }

    @Test
    void costlyOperationsMustEarnTheirLuts() {
        Sketch seed = sized(SURVEY, Map.of("add", 900, "addf", 100, "divf", 1), 2500);

        assertThat(seed.operationNames()).contains("addf").doesNotContain("divf");
    }

    @Test
    void aSmallMachineGivesUpItsLeastUsefulOperationsForBuses() {
        Map<String, Integer> executed = new HashMap<>(Map.of("add", 600, "ld32", 200, "mul", 200));
        Stream.of("min", "max", "abs", "rotl", "shl2add", "ald32", "ast32", "sxhw")
                .forEach(name -> executed.put(name, 25));

        Sketch small = sized(SURVEY, executed, 1100);

        assertThat(sized(SURVEY, executed, 3000).operationNames()).contains("rotl");
        assertThat(small.operationNames()).contains("mul").doesNotContain("rotl");
        assertThat(small.machine().buses()).hasSizeGreaterThan(1);
    }

    @Test
    void trimmingIsNotCountedOnForMoreThanHalfOfTheInterconnect() {
        Mix mix = Mix.of(Points.of(SURVEY, 1000, Map.of("add", 600, "ld32", 200, "mul", 200, "addf", 300)));
        IntFunction<Integer> busesIfTrimmed = percent -> Seeds.sized(
                        mix, new Seeds.Style(1.8, true, 3, 3.7, percent / 100.0), 2000, Integer.MAX_VALUE)
                .sketch()
                .machine()
                .buses()
                .size();

        assertThat(busesIfTrimmed.apply(35)).isEqualTo(busesIfTrimmed.apply(20));
    }

    @Test
    void aBusyMultiplierIsTheLastToGo() {
        Map<String, Integer> executed = Map.of("add", 600, "ld32", 200, "mul", 250, "bne", 100, "bgt", 100);

        assertThat(sized(SURVEY, executed, 700).operationNames()).contains("mul");
    }

    @Test
    void theSmallestMachinesDoWithoutABarrelShifter() {
        Sketch seed = sized(SURVEY, Map.of("add", 900, "shl", 100), 1);

        assertThat(seed.machine().buses()).hasSize(1);
        assertThat(seed.operationNames()).doesNotContain("shl");
    }

    @ParameterizedTest
    @EnumSource
    void aMachineKeepsTheWordsOfItsModel(NewMachine.Words words) {
        Machine model = NewMachine.of(words, 2, 8);

        Sketch seed = sized(
                Seeds.survey(new Sketch(model, OperationSet.BASE)),
                Map.of(words.memoryOperations().get(0), 100, model.wordBits() == 64 ? "add64" : "add", 300),
                2500);

        assertThat(seed.machine().flags()).isEqualTo(model.flags());
    }

    @Test
    void devicesAndOtherMemoriesStayInTheirUnits() {
        Machine dsp = Examples.DSP;
        AddressSpace local = new AddressSpace("local", 8, 0, 1023, false, List.of(1));
        Machine model = new Machine(
                dsp.flags(),
                dsp.buses(),
                dsp.sockets(),
                dsp.bridges(),
                dsp.functionUnits(),
                dsp.registerFiles(),
                Stream.concat(dsp.addressSpaces().stream(), Stream.of(local)).toList(),
                dsp.controlUnit(),
                dsp.immediateUnits(),
                dsp.templates(),
                dsp.immediateSlots());
        List<Operations.Wanted> accesses = List.of(new Operations.Wanted("ld32"), new Operations.Wanted("st32"));
        model = Units.useSpace(Units.add(model, OperationSet.BASE, "scratch", accesses), "scratch", "local");
        model = Units.add(model, OperationSet.BASE, "panel", List.of(new Operations.Wanted("leds")));

        Machine seed = sized(Seeds.survey(new Sketch(model, OperationSet.BASE)), Map.of("add", 500), 2000)
                .machine();

        assertThat(seed.addressSpaces()).isEqualTo(model.addressSpaces());
        assertThat(Operations.unitsWith(seed, "leds")).containsExactly("panel");
        assertThat(seed.functionUnits())
                .filteredOn(unit -> unit.addressSpace() != null)
                .extracting(unit -> unit.name() + " " + unit.addressSpace())
                .containsExactly("scratch local", "lsu data");
    }

    @Test
    void operationsWithoutLogicAreRemoved() {
        Machine wide = NewMachine.of(NewMachine.Words.LITTLE_ENDIAN_64, 1, 8);
        Sketch doubles =
                new Sketch(Operations.add(wide, OperationSet.BASE, new Operations.Wanted("addd")), OperationSet.BASE);

        assertThat(Seeds.buildable(doubles).machine().functionUnits())
                .extracting(FunctionUnit::name)
                .containsExactly("alu", "lsu", "io");
    }
}
