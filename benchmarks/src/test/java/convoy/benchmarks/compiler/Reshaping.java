package convoy.benchmarks.compiler;

import convoy.common.machine.Machine;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.regex.MatchResult;

/**
 * Gives a generated machine what designers choose and the generator does not: ports, buses and memory units of odd
 * widths, uneven guards, special register files and flags. C may not be compilable for the result.
 */
public final class Reshaping {
    private final SplittableRandom random;
    private Machine machine;

    private Reshaping(Machine machine, long seed) {
        this.machine = machine;
        // The generator has used the same seed.
        this.random = new SplittableRandom(seed).split();
    }

    public static Machine of(Machine machine, long seed) {
        Reshaping reshaping = new Reshaping(machine, seed);
        reshaping.spaces();
        reshaping.ports();
        reshaping.guards();
        reshaping.files();
        reshaping.sometimes(0.25, 1, "<adf version=\"[^\"]*\">", match -> "$0<always-write-back-results/>");
        return reshaping.machine;
    }

    private void spaces() {
        sometimes(0.5, 1, "(<address-space name=\"instructions\">\\s*<width>)8", width(1, 16, 32, 43, 64, 300));
        sometimes(0.03, 1, "(<address-space name=\"data\">\\s*<width>)8", width(4, 16, 32));
        if (random.nextDouble() < 0.4) {
            String space = "<address-space name=\"second\"><width>" + pick(8, 8, 8, 8, 8, 4, 16, 32, 64)
                    + "</width><min-address>0</min-address><max-address>65535</max-address>"
                    + (random.nextInt(4) == 0 ? "" : "<numerical-id>1</numerical-id>") + "</address-space>";
            sometimes(1, 1, "<global-control-unit ", match -> space + "$0");
            // The copy shares the sockets of the original.
            sometimes(
                    1,
                    1,
                    "<function-unit name=\"lsu0\">(.*?)<address-space>data</address-space>\\s*</function-unit>",
                    match -> "$0<function-unit name=\"lsu9\">$1<address-space>second</address-space></function-unit>");
        }
    }

    private void ports() {
        String port = "<port name=\"%s\">(?:<connects-to>\\w+</connects-to>)*<width>)\\d+";
        // The port that takes the address of a store.
        sometimes(
                0.6,
                0.7,
                "(<function-unit name=\"lsu\\d\">(?=.*?<name>st\\w+</name><bind name=\"1\">(\\w+))\\s*"
                        + port.formatted("\\2").replace("<port", "(?:<port[^\\n]*\\s*)*?<port"),
                width(9, 12, 16, 17, 18, 20));
        sometimes(0.5, 1, "(<global-control-unit name=\"gcu\">\\s*" + port.formatted("in1t"), width(8, 12, 14, 16, 20));
        sometimes(0.4, 1, "(" + port.formatted("ra").replace("<port", "<special-port"), width(8, 12, 14, 16, 20));
        sometimes(0.5, 0.1, "(" + port.formatted("(?:in|out)\\w+"), width(1, 5, 8, 16, 31, 32, 33, 64, 64));
        sometimes(
                0.15,
                0.5,
                "(<bus name=\"B[1-9]\">\\s*<width>)\\d+(?=</width>(?:\\s*<(?:guard|segment)[^\\n]*)*\\s*<short[^\\n]*<width>\\d<)",
                width(8, 16, 24));
        sometimes(0.15, 0.7, "(<bus name=\"B\\d\">\\s*<width>)32", width(40, 64));
    }

    private void guards() {
        sometimes(0.3, 0.3, "<guard><always-true/></guard>", match -> "");
        sometimes(0.2, 0.5, "<segment ", match -> "<guard><always-false/></guard>$0");
        sometimes(0.3, 0.4, "<guard><(simple|inverted).*?</guard>", match -> "");
        sometimes(
                0.3,
                0.5,
                "<segment ",
                match -> guard("<bool><name>rf0</name><index>" + pick(0, 1, 8) + "</index></bool>"));
        sometimes(
                0.2,
                0.5,
                "<segment ",
                match -> guard("<unit><name>" + pick("alu0", "lsu0") + "</name><port>out1</port></unit>"));
        sometimes(0.2, 1, "(</delay-slots>\\s*<guard-latency>)\\d+", width(0, 2, 3));
    }

    private String guard(String term) {
        String kind = pick("simple-expr", "inverted-expr");
        return "<guard><" + kind + ">" + term + "</" + kind + "></guard>$0";
    }

    private void files() {
        sometimes(0.3, 0.5, "(<register-file name=\"(?!rf0)\\w+\">\\s*<type>)normal", match -> "$1volatile");
        sometimes(
                0.2,
                0.7,
                "(<register-file name=\"(?!rf0)\\w+\">\\s*<type>\\w+</type><size>\\d+</size><width>)\\d+",
                width(1, 8, 32, 64));
        // One port that both reads and writes, as in a single-port memory.
        sometimes(
                0.15,
                0.7,
                "(<port name=\"r\\d\"><connects-to>\\w+</connects-to>)</port>\\s*<port name=\"w1\">",
                match -> "$1");
    }

    private Function<MatchResult, String> width(Integer... choices) {
        return match -> match.group(1) + pick(choices);
    }

    /** In a share of the machines, replaces a share of the matches. */
    private void sometimes(double machines, double matches, String pattern, Function<MatchResult, String> replacement) {
        if (random.nextDouble() < machines) {
            machine = MachineVariants.edit(
                    machine, pattern, match -> random.nextDouble() < matches ? replacement.apply(match) : "$0");
        }
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
