package convoy.common.frontend;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.job.Diagnostic.Severity;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WarningFlagsTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            -Wall,                    WARNING
            -Werror,                  ERROR
            -Werror -Wno-error,       WARNING
            -Werror=other,            WARNING
            -Werror=x -Wno-error,     ERROR
            -Wno-error=x -Werror,     WARNING
            -Wno-error=x -Werror=x,   ERROR
            -Wno-x -Wx,               WARNING
            -Wno-x -Werror=x,         ERROR
            -Werror=x -Wno-x,
            -Wno-x -Werror,
            -w -Werror,
            """)
    void theFlagsMeanWhatTheyDoToClang(String flags, @Nullable Severity expected) {
        assertThat(WarningFlags.severity(List.of(flags.split(" ")), "x").orElse(null))
                .isEqualTo(expected);
    }
}
