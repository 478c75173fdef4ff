package convoy.common;

/** Puts a number before the right form of its noun. */
public final class Plurals {
    private Plurals() {}

    public static String count(long number, String noun) {
        return count(number, noun, noun + "s");
    }

    public static String count(long number, String one, String several) {
        return number + " " + (number == 1 ? one : several);
    }
}
