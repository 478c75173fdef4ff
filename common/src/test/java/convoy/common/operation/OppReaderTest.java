package convoy.common.operation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.common.TestFiles;
import convoy.common.io.UserFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

public class OppReaderTest {
    public static final String SAMPLE = """
            <osal version="0.1">
              <operation>
                <name>AVERAGE</name><inputs>2</inputs><outputs>2</outputs>
                <in id="1" type="UIntWord"><can-swap><in id="2"/></can-swap></in>
                <trigger-semantics>
                  SimValue sum, half; /* rounds down */
                  EXEC_OPERATION(add, IO(1), IO(2), sum);
                  OP(SHRU, sum, 1, half); // the mean
                  IO(3) = half;
                  OP(and, sum, +1, IO(4));
                </trigger-semantics>
              </operation>
              <operation>
                <name>ACC_ADD</name><inputs>1</inputs><outputs>0</outputs><side-effects/>
                <affects><operation name="ACC_READ"/></affects>
              </operation>
              <operation><name>ACC_READ</name><inputs>1</inputs><outputs>1</outputs></operation>
            </osal>
            """;

    public static OperationSet read(String xml) {
        return new OppReader()
                .add("o.opp", xml.getBytes(StandardCharsets.UTF_8))
                .operations();
    }

    @Test
    void readsOperandsStateAndSemantics() {
        OperationSet set = read(SAMPLE);
        Operation average = set.find("average").orElseThrow();
        assertThat(average.inputs().get(0))
                .isEqualTo(new Operation.Operand(Operation.OperandType.UNSIGNED, 32, 1, false, List.of(2)));
        Dag.Result sum = new Dag.Result(0, 0);
        assertThat(average.semantics())
                .containsExactly(new Dag(
                        List.of(
                                new Dag.Step("add", List.of(new Dag.Input(0), new Dag.Input(1))),
                                new Dag.Step("shru", List.of(sum, new Dag.Literal(1))),
                                new Dag.Step("and", List.of(sum, new Dag.Literal(1)))),
                        List.of(new Dag.Result(1, 0), new Dag.Result(2, 0))));
        assertThat(set.find("acc_read").orElseThrow().sharesStateWith()).containsExactly("acc_add");
        assertThat(set.all()).hasSize(OperationSet.BASE.all().size() + 3);
    }

    @Test
    void faultySemanticsAreRefusedWithTheirPlace() {
        Map.of(
                        SAMPLE.replace("SHRU", "SHIFT"),
                                "line 3 of the semantics of average: there is no operation shift",
                        SAMPLE.replace("IO(3) = half;", ""), "IO(3) is never written",
                        SAMPLE.replace("SHRU, sum", "SHRU, half"), "half is read before it is written",
                        SAMPLE.replace("sum, 1, half", "sum, half"), "half is read before")
                .forEach((xml, cause) -> assertThatThrownBy(() -> read(xml))
                        .hasMessageStartingWith("o.opp:5: ")
                        .hasMessageContaining(cause));
    }

    @Test
    void theFirstDirectoryOfTheSearchPathWins(@TempDir Path root) throws IOException {
        Files.writeString(
                Files.createDirectories(root.resolve("my ops")).resolve("a.opp"),
                SAMPLE.replace("<side-effects/>", "<trap/>"));
        Files.writeString(root.resolve("a.opp"), SAMPLE);
        Files.writeString(
                Files.createDirectories(root.resolve(".openasip/opset/custom")).resolve("b.OPP"),
                SAMPLE.replace("AVERAGE", "MEAN"));
        OperationSet set = OperationSearchPath.of("my ops", root, root).load();
        assertThat(set.custom()).extracting(Operation::name).containsExactly("acc_add", "acc_read", "average", "mean");
        assertThat(set.find("acc_add").orElseThrow().properties()).containsExactly(Operation.Property.TRAP);
    }

    @Test
    void filesBesideAMachineAreReadOnlyIfItNeedsThem(@TempDir Path root) throws IOException {
        String dsp = Files.readString(Path.of(System.getProperty("convoy.root"), "examples/machines/dsp.adf"));
        Path plain = Files.writeString(root.resolve("plain.adf"), dsp);
        Path extended = Files.writeString(root.resolve("extended.adf"), dsp.replace(">max<", ">average<"));
        Files.writeString(root.resolve("a.opp"), SAMPLE);
        OperationSearchPath none = new OperationSearchPath(List.of());

        assertThat(none.loadFor(extended).find("average")).isPresent();
        assertThat(none.loadFor(plain).custom()).isEmpty();
        assertThat(none.loadFor(root.resolve("missing.adf")).custom()).isEmpty();
    }

    @Test
    void theBuiltInSetAgreesWithOpenAsipsFiles() {
        OppReader reader = new OppReader();
        for (String module : List.of("base.opp", "double.opp")) {
            reader.add(module, UserFiles.read(TestFiles.shared("opset/" + module)));
        }
        List<Operation> theirs = reader.operations().custom().stream()
                .filter(operation -> !operation.name().endsWith("_riscv"))
                .toList();
        assertThat(theirs).hasSizeGreaterThan(300).allSatisfy(expected -> {
            Operation ours = OperationSet.BASE.find(expected.name()).orElseThrow();
            assertThat(List.of(ours.inputs().size(), ours.outputs().size(), Set.copyOf(ours.properties())))
                    .isEqualTo(List.of(
                            expected.inputs().size(), expected.outputs().size(), Set.copyOf(expected.properties())));
        });
    }
}
