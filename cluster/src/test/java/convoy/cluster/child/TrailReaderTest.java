package convoy.cluster.child;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrailReaderTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            Running pass: SROAPass on step.in.unit (12 instructions)    | in function step, in LLVM's SROAPass
            Running pass: InlinerPass on (even, odd) (2 nodes)          | in function even or odd, in LLVM's InlinerPass
            Running pass: LICMPass on loop %for.body in function filter | in function filter, in LLVM's LICMPass
            Running pass: GlobalOptPass on [module]                     | in LLVM's GlobalOptPass
            Generating code for function step.in.unit                   | in function step
            """)
    void aLineOfTheLogNamesThePlace(String line, String place) {
        List<String> places = new ArrayList<>();
        TrailReader reader = new TrailReader(places::add);

        assertThat(reader.read(line)).isTrue();
        assertThat(reader.read("LLVM ERROR: out of memory")).isFalse();
        assertThat(places).containsExactly(place);
    }
}
