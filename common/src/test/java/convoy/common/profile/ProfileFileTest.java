package convoy.common.profile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.common.ConvoyException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProfileFileTest {
    private static final Origin ODD = new Origin("größe.in.my file", -5);
    private static final ExecutionProfile PROFILE = new ExecutionProfile(
            1L << 40,
            List.of(new ExecutionProfile.Function(
                    "main",
                    new Origin("main", 7),
                    1,
                    List.of(
                            new ExecutionProfile.Branch(new BranchSite(ODD, 0, -1, 3), List.of(0L, 1L << 35, 2L)),
                            new ExecutionProfile.Branch(new BranchSite(ODD, BranchSite.MADE_UP, 9, 2), List.of())))));
    private static final byte[] FILE = ProfileFile.write(PROFILE);

    @Test
    void aProfileIsReadAsWrittenAlsoAfterAnEditorHasSavedIt() {
        byte[] saved = ("\uFEFF" + new String(FILE, UTF_8).replace("\n", "\r\n") + "\r\n").getBytes(UTF_8);

        assertThat(ProfileFile.read(FILE)).isEqualTo(PROFILE);
        assertThat(ProfileFile.read(saved)).isEqualTo(PROFILE);
    }

    @Test
    void everyCutAndEveryChangedByteIsNoticed() {
        for (int i = 0; i < FILE.length - 1; i++) {
            byte[] changed = FILE.clone();
            changed[i] ^= 1;
            for (byte[] damaged : List.of(Arrays.copyOf(FILE, i), changed)) {
                assertThatThrownBy(() -> ProfileFile.read(damaged)).isInstanceOf(ConvoyException.class);
            }
        }
    }
}
