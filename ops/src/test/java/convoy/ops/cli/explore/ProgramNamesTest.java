package convoy.ops.cli.explore;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProgramNamesTest {
    private static List<String> names(String... programs) {
        return ProgramNames.distinct(Stream.of(programs)
                .map(program -> List.of(program.split(" ")))
                .map(words -> new ProgramNames.Spelling(words.get(0), words.subList(1, words.size())))
                .toList());
    }

    @Test
    void namesakesShowWhatSetsThemApart() {
        assertThat(names("crc.c -Iinc -O1", "crc.c -Iinc -O3", "fir.c -O1"))
                .containsExactly("crc.c -O1", "crc.c -O3", "fir.c");
        assertThat(names("a.c -D N=4 --effort 2", "a.c -D N=8 --effort 2")).containsExactly("a.c -D N=4", "a.c -D N=8");
        assertThat(names("main.c -O2 x.c", "main.c -O2 y.c")).containsExactly("main.c x.c", "main.c y.c");
        assertThat(names("a.c -O1", "a.c -O1")).containsExactly("a.c", "a.c (2)");
    }
}
