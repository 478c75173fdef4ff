package convoy.common.operation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class OppWriterTest {
    private static final OperationSet OWN = read("""
            <osal version="0.1">
              <operation><name>SPLIT</name><inputs>2</inputs><outputs>3</outputs>
                <in id="1" type="UIntWord"><can-swap><in id="2"/></can-swap></in>
                <in id="2" type="RawData" element-width="8" element-count="4"/>
                <out id="3" type="Bool"/><out id="4" type="HalfFloatWord"/><out id="5" type="ULongWord"/>
                <trigger-semantics>
                  SimValue a, b;
                  OP(addsub, IO(1), -3, a, b); OP(twice, a, IO(4)); IO(3) = a; IO(5) = IO(2);
                </trigger-semantics></operation>
              <operation><name>TWICE</name><inputs>1</inputs><outputs>1</outputs>
                <trigger-semantics>OP(add, IO(1), IO(1), IO(2));</trigger-semantics></operation>
              <operation><name>PUSH</name><inputs>1</inputs><outputs>0</outputs><writes-memory/><side-effects/>
                <affects><operation name="POP"/></affects><in id="1" type="UIntWord"><mem-address/></in></operation>
              <operation><name>POP</name><inputs>1</inputs><outputs>1</outputs></operation>
            </osal>""".getBytes(UTF_8));

    private static OperationSet read(byte[] xml) {
        return new OppReader().add("own.opp", xml).operations();
    }

    @Test
    void whatIsWrittenReadsTheSame() {
        assertThat(read(OppWriter.write(OWN))).isEqualTo(OWN);
    }

    @Test
    void anOperationNeedsThoseOfItsGraphAndItsState() {
        assertThat(OWN.neededFor(List.of("split", "add", "unknown")).custom())
                .extracting(Operation::name)
                .containsExactly("split", "twice");
        assertThat(OWN.neededFor(List.of("pop")).custom())
                .extracting(Operation::name)
                .containsExactly("pop", "push");
    }
}
