package convoy.common.llvm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.common.frontend.ToolRun;
import convoy.common.job.LlvmOptions;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LlvmOptionsTest {
    private static final Pattern OPTION = Pattern.compile("(?m)^  --?([\\w-]+)(?:\\[?=<([^>]*)>]?)? *(.*)");

    /** Goes through LLVM's own list, so that an upgrade cannot slip a new kind of option in. */
    @Test
    void noAdmittedOptionTakesFreeTextOrPrints() throws InterruptedException {
        String help = new String(
                ToolRun.of("llc", List.of("--help-list-hidden"), Path.of(""), new byte[0])
                        .output(),
                StandardCharsets.UTF_8);
        List<MatchResult> admitted = OPTION.matcher(help)
                .results()
                .filter(option -> LlvmOptions.isAdmitted("-" + option.group(1)))
                .toList();
        assertThat(admitted).hasSizeGreaterThan(500);
        assertThat(admitted.stream()
                        .filter(option ->
                                option.group(2) != null && !option.group(2).matches("u?int|u?long|number|value|[Nn]"))
                        .map(MatchResult::group))
                .isEmpty();
        assertThat(admitted.stream().map(MatchResult::group))
                .noneMatch(Pattern.compile("(?i)\\b(stdout|dump|print(s|ing)?|dot graph)\\b")
                        .asPredicate());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "@options.txt",
                "-load=x.so",
                "-help",
                "-version",
                "-print-changed=diff",
                "-inline-threshold=1 @x",
                "-enable-x=../y",
                "-pass-remarks-output=x",
                "inline-threshold=5"
            })
    void theRestIsRefused(String option) {
        assertThatThrownBy(() -> LlvmOptions.check(List.of("-inline-threshold=5", option)))
                .hasMessageContaining(option + " is refused");
    }
}
