package convoy.hardware.encoding;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.ToIntFunction;

/** OpenASIP's prefix code, in which the choices with the most bits after them get the shortest codes. */
final class PrefixCodes {
    private record Choice<T>(T value, int payload) {}

    private PrefixCodes() {}

    /** Gives each choice its code. The result is sorted by falling payload, equal ones in their given order. */
    static <T, R> List<R> assign(List<T> choices, ToIntFunction<T> payload, BiFunction<T, Code, R> combine) {
        List<Choice<T>> sorted = new ArrayList<>();
        choices.forEach(each -> sorted.add(new Choice<>(each, payload.applyAsInt(each))));
        sorted.sort((a, b) -> b.payload - a.payload);
        int count = sorted.size();
        long[] values = new long[count];
        // Whenever counting on takes one more bit, all earlier codes gain a leading zero.
        int[] zerosSoFar = new int[count];
        int zeros = 0;
        // OpenASIP's count of free codes is unsigned and wraps, which shows in the codes.
        int free = 0;
        for (int i = 1; i < count; i++) {
            long value = values[i - 1] + 1;
            if (Code.length(value) > Code.length(value - 1)) {
                zeros++;
                free = 2 * free + i;
            }
            int spare = sorted.get(i - 1).payload - sorted.get(i).payload;
            for (; spare > 0 && Integer.compareUnsigned(free, count - i) < 0; spare--) {
                value *= 2;
                free *= 2;
            }
            values[i] = value;
            zerosSoFar[i] = zeros;
            free--;
        }
        List<R> coded = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            coded.add(combine.apply(
                    sorted.get(i).value, new Code(values[i], Code.length(values[i]) + zeros - zerosSoFar[i])));
        }
        return coded;
    }
}
