package convoy.common.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Two releases of the same records, each with a codec of its own. */
class AdditionsTest {
    record Old(String name) {}

    record OldList(List<Old> items) {}

    record Remark(String text) {}

    record New(String name, @Nullable Remark remark, List<String> tags, int threshold) {
        New(String name) {
            this(name, null, List.of(), -1);
        }
    }

    record NewList(List<New> items) {}

    private static final RecordCodec BEFORE = new RecordCodec(1, List.of(Old.class, OldList.class));
    private static final RecordCodec AFTER = new RecordCodec(
            1,
            new RecordIds()
                    .add(0, New.class)
                    .added(New.class, "remark", "tags")
                    .required(New.class, "threshold")
                    .add(1, NewList.class)
                    .add(2, Remark.class));

    /** The second name first occurs in a part that an old reader skips, and the first recurs there. */
    private static final NewList SKIPPABLE =
            new NewList(List.of(new New("a", new Remark("b"), List.of("a", "c", "c"), -1), new New("b"), new New("a")));

    @Test
    void defaultsLeaveTheBytesAsTheyWere() {
        byte[] bytes = BEFORE.encode(new Old("a"));
        assertThat(AFTER.encode(new New("a"))).isEqualTo(bytes);
        assertThat(AFTER.decode(bytes, New.class)).isEqualTo(new New("a"));
    }

    @Test
    void anOldReaderSkipsWhatItDoesNotKnow() {
        byte[] bytes = AFTER.encode(SKIPPABLE);
        assertThat(BEFORE.decode(bytes, OldList.class).items())
                .containsExactly(new Old("a"), new Old("b"), new Old("a"));
        assertThat(AFTER.decode(bytes, NewList.class)).isEqualTo(SKIPPABLE);
    }

    @Test
    void anOldReaderRefusesARequiredComponentThatIsSet() {
        New set = new New("a", null, List.of("b"), 0);
        assertThat(AFTER.decode(AFTER.encode(set), New.class)).isEqualTo(set);
        assertThatThrownBy(() -> BEFORE.decode(AFTER.encode(set), Old.class))
                .hasMessage("cannot read Old: it needs Old.threshold, which only a later release knows")
                .matches(failure -> ((CodecException) failure).isFromLaterRelease());
    }

    @Test
    void anUnknownKindOfRecordComesFromALaterReleaseButACutOneDoesNot() {
        assertThatThrownBy(() -> BEFORE.decode(AFTER.encode(new Remark("a")), Old.class))
                .matches(failure -> ((CodecException) failure).isFromLaterRelease());
        byte[] whole = AFTER.encode(SKIPPABLE);
        for (int length = 0; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> BEFORE.decode(cut, OldList.class))
                    .matches(failure -> !((CodecException) failure).isFromLaterRelease());
        }
    }

    @Test
    void onlyTheLastComponentsCanBeAdditions() {
        RecordCodec wrong = new RecordCodec(1, new RecordIds().add(0, New.class).added(New.class, "remark"));
        assertThatThrownBy(() -> wrong.encode(new New("a")))
                .hasRootCauseMessage("[remark] are not the last components");
    }

    @Test
    void damagedAdditionsDecodeOrAreRefusedButNothingElse() {
        byte[] good = AFTER.encode(SKIPPABLE);
        Random random = new Random(1);
        for (int round = 0; round < 3000; round++) {
            byte[] damaged = good.clone();
            damaged[random.nextInt(good.length)] = (byte) random.nextInt();
            try {
                Object value =
                        round % 2 == 0 ? BEFORE.decode(damaged, OldList.class) : AFTER.decode(damaged, NewList.class);
                assertThat(value).isNotNull();
            } catch (CodecException e) {
                assertThat(e).hasMessageStartingWith("cannot read ");
            }
        }
    }
}
