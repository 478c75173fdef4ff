package convoy.ops.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.job.CodeOptions;
import convoy.common.job.Job;
import convoy.common.job.JobCodec;
import convoy.common.job.LinkOptions;
import org.junit.jupiter.api.Test;

class ProbeJobTest {
    /** An operator examines a cluster before upgrading it. These constructors take what 0.1.0 stored. */
    @Test
    void needsNothingThatTheFirstReleaseLacks() {
        Job probe = ProbeJob.newJob();
        LinkOptions link = probe.linkOptions();
        CodeOptions code = probe.codeOptions();
        Job asFirstStored = new Job(
                probe.modules(),
                probe.machine(),
                new LinkOptions(
                        link.partitions(),
                        link.wideTypes(),
                        link.keep(),
                        link.initialStackPointer(),
                        link.dataStarts(),
                        link.map(),
                        link.internalize(),
                        link.saveTemporaries()),
                new CodeOptions(
                        code.level(),
                        code.effort(),
                        code.inlineThreshold(),
                        code.unrollThreshold(),
                        code.remarks(),
                        code.disabled(),
                        code.llvmOptions(),
                        code.product()));

        assertThat(JobCodec.encode(probe)).isEqualTo(JobCodec.encode(asFirstStored));
    }
}
