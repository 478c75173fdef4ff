package convoy.benchmarks.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class CsmithSampleTest {
    @Test
    void randomProgramsAgreeWithNativeBuilds(@TempDir Path work) throws Exception {
        CsmithCampaign campaign =
                CommandLine.populateCommand(new CsmithCampaign(), "--programs=6", "--functions=3", "--work=" + work);
        assumeTrue(campaign.hasTools(), "needs csmith, libcsmith-dev and gcc-multilib");

        assertThat(campaign.call()).isZero();
    }
}
