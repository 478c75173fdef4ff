package convoy.common.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class RecordCodecTest {
    enum Colour {
        RED,
        GREEN
    }

    sealed interface Tree {}

    record Leaf(
            Colour colour,
            @Nullable String name,
            long weight,
            double share,
            @Nullable Integer rank) implements Tree {}

    record Branch(List<Tree> children) implements Tree {}

    record Tables(
            int[][] rows, long[] masks, List<Integer> ranks, byte[] bytes, Leaf[] leaves, short small, char letter) {}

    record OldOptions(String name) {}

    record NewOptions(String name, int threshold) {
        NewOptions(String name) {
            this(name, -1);
        }
    }

    private static final RecordCodec CODEC = new RecordCodec(1, List.of(Leaf.class, Branch.class, Tables.class));
    private static final Leaf LEAF = new Leaf(Colour.GREEN, "näme", Long.MIN_VALUE, 0.25, 0);
    private static final Tree TREE =
            new Branch(List.of(LEAF, new Branch(List.of()), new Leaf(Colour.RED, null, 0, 0, null), LEAF));

    @Test
    void valuesComeBackEqualWithImmutableLists() {
        Branch decoded = (Branch) CODEC.decode(CODEC.encode(TREE), Tree.class);
        assertThat(decoded).isEqualTo(TREE);
        assertThat(decoded.children()).isUnmodifiable();
    }

    @Test
    void arraysComeBackWithTheirNulls() {
        Tables tables = new Tables(
                new int[][] {{1, -2}, null, {}},
                new long[] {-1},
                List.of(1, -1),
                new byte[] {0, 7},
                new Leaf[] {null, LEAF},
                (short) -3,
                'x');
        assertThat(CODEC.decode(CODEC.encode(tables), Tables.class))
                .usingRecursiveComparison()
                .isEqualTo(tables);
    }

    @Test
    void bytesDependNeitherOnListClassesNorOnSharedInstances() {
        Leaf copy = new Leaf(Colour.GREEN, "NÄME".toLowerCase(Locale.ROOT), Long.MIN_VALUE, 0.25, 0);
        assertThat(CODEC.encode(new Branch(new ArrayList<>(List.of(LEAF, copy)))))
                .isEqualTo(CODEC.encode(new Branch(List.of(LEAF, LEAF))));
    }

    @Test
    void threadsShareACodecAndItsInput() {
        byte[] bytes = CODEC.encode(TREE);
        assertThat(IntStream.range(0, 2000).parallel().mapToObj(i -> CODEC.encode(CODEC.decode(bytes, Tree.class))))
                .allMatch(again -> Arrays.equals(again, bytes));
    }

    @Test
    void aRecordThatGainedAComponentReadsOldBytes() {
        RecordCodec before = new RecordCodec(1, List.of(OldOptions.class));
        RecordCodec after = new RecordCodec(1, List.of(NewOptions.class));
        assertThat(after.decode(before.encode(new OldOptions("x")), NewOptions.class))
                .isEqualTo(new NewOptions("x", -1));
        assertThatThrownBy(() -> before.decode(after.encode(new NewOptions("x", 3)), OldOptions.class))
                .hasMessageContaining("later release");
    }

    @Test
    void otherVersionsTypesAndUnregisteredClassesAreRefused() {
        byte[] bytes = CODEC.encode(LEAF);
        assertThatThrownBy(() -> new RecordCodec(2, List.of(Leaf.class)).decode(bytes, Leaf.class))
                .hasMessageContaining("format version 1");
        assertThatThrownBy(() -> CODEC.decode(bytes, Branch.class)).hasMessageContaining("Leaf in place of Branch");
        assertThatThrownBy(() -> CODEC.encode(new OldOptions("x"))).hasMessageContaining("not registered");
        bytes[3] = 1;
        assertThatThrownBy(() -> CODEC.decode(bytes, Leaf.class)).hasMessageContaining("names a class");
    }

    @Test
    void nullsAreCheckedOnRequest() {
        RecordCodec strict =
                new RecordCodec(1, new RecordIds().add(0, Leaf.class).checkingNulls());
        Leaf nameless = new Leaf(Colour.RED, null, 0, 0, null);
        assertThat(strict.decode(strict.encode(nameless), Leaf.class)).isEqualTo(nameless);
        assertThatThrownBy(() -> strict.decode(strict.encode(new Leaf(null, "", 0, 0, 0)), Leaf.class))
                .hasMessageContaining("lacks its colour");
    }

    @Test
    void deepNestingIsRefused() {
        byte[] one = CODEC.encode(new Branch(List.of(LEAF)));
        ByteBuffer deep = ByteBuffer.allocate(300_003).put(one, 0, 3);
        while (deep.hasRemaining()) {
            deep.put(one, 3, 3);
        }
        assertThatThrownBy(() -> CODEC.decode(deep.array(), Tree.class))
                .isInstanceOf(CodecException.class)
                .hasMessageContaining("depth");
    }

    /** Were a length believed, the test would run out of memory. */
    @Test
    void lengthsThatTheBytesCannotBackAreRefused() {
        record Sized(List<String> list, String text, byte[] bytes, int[] ints, long[] longs, Leaf[] leaves) {}
        RecordCodec codec = new RecordCodec(1, List.of(Sized.class, Leaf.class));
        byte[] empty = codec.encode(new Sized(List.of(), "", new byte[0], new int[0], new long[0], new Leaf[0]));
        // After the header, the id and the count come the lengths. The text's follows its number.
        for (int place : new int[] {5, 7, 8, 9, 10, 11}) {
            for (byte highest : new byte[] {0x07, 0x0f}) {
                byte[] bytes = ByteBuffer.allocate(place + 5)
                        .put(empty, 0, place)
                        .put(new byte[] {-2, -1, -1, -1, highest})
                        .array();
                assertThatThrownBy(() -> codec.decode(bytes, Sized.class))
                        .as("at %d", place)
                        .hasMessage("cannot read Sized: it is cut short or corrupt");
            }
        }
    }

    @Test
    void aListHoldsOnlyItsDeclaredType() {
        record Leaves(List<Leaf> leaves) {}
        RecordCodec other = new RecordCodec(1, List.of(Leaf.class, Leaves.class, Branch.class));
        byte[] bytes = other.encode(new Branch(List.of(new Branch(List.of()))));
        bytes[3] = other.encode(new Leaves(List.of()))[3];
        assertThatThrownBy(() -> other.decode(bytes, Leaves.class)).hasMessageContaining("Branch in place of Leaf");
    }

    @Test
    void damagedBytesDecodeOrAreRefusedButNothingElse() {
        byte[] good = CODEC.encode(TREE);
        for (int length = 0; length < good.length; length++) {
            byte[] cut = Arrays.copyOf(good, length);
            assertThatThrownBy(() -> CODEC.decode(cut, Tree.class)).isInstanceOf(CodecException.class);
        }
        Random random = new Random(1);
        for (int round = 0; round < 3000; round++) {
            byte[] damaged = good.clone();
            damaged[random.nextInt(good.length)] = (byte) random.nextInt();
            try {
                assertThat(CODEC.decode(damaged, Tree.class)).isNotNull();
            } catch (CodecException e) {
                assertThat(e).hasMessageStartingWith("cannot read Tree");
            }
        }
    }
}
