package convoy.common.frontend;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import convoy.common.llvm.RegisterVariables;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Sources for oacc list a machine's registers and ports as clobbers, and Clang knows no such names. The backend keeps
 * nothing in a register or port across assembly anyway, so the names can go. A register that a local variable is tied to
 * must reach the backend, and becomes an annotation for {@link RegisterVariables}.
 */
final class Clobbers {
    private static final Set<String> KEYWORDS = Set.of("asm", "__asm", "__asm__");
    private static final Pattern QUALIFIER = Pattern.compile("(__)?(volatile|inline|goto)(__)?");
    private static final Pattern TOKEN = Pattern.compile(String.join(
            "|",
            "(?m:^#.*+)",
            "(?:u8|[uUL])?R\"([^(\\s]{0,16})\\((?s:.*?)\\)\\1\"",
            Literals.QUOTED,
            "\\d[\\w.']*+",
            "\\w++",
            "\\S"));

    /** What follows the keyword in a declaration. Line markers may lie between its tokens. */
    private static final Pattern REGISTER_NAME =
            Pattern.compile("(?:\\s++|(?m:^#.*+))*+(\\()(?:\\s++|(?m:^#.*+)|\"[\\w.]*+\")++\\)");

    /** C++17 has {@code register} only together with a register's name. */
    private static final String ALLOW_REGISTER = "#pragma clang diagnostic ignored \"-Wregister\"\n";

    /** Outputs, inputs and clobbers each follow a colon. */
    private static final int COLONS_BEFORE = 3;

    private static final int NO_ASSEMBLY = -1;

    private Clobbers() {}

    static boolean mayBeTheCause(ToolRun run) {
        return !run.succeeded() && run.messages().contains("error: unknown register name");
    }

    /** Turns every clobber but "memory" into "cc", which all targets take. Lines keep their numbers. */
    static byte[] withoutMachineNames(byte[] preprocessed) {
        StringBuilder result = new StringBuilder();
        Deque<Integer> enclosing = new ArrayDeque<>();
        int colons = NO_ASSEMBLY;
        boolean afterKeyword = false;
        boolean afterString = false;
        Matcher tokens = TOKEN.matcher(annotateRegisterVariables(new String(preprocessed, ISO_8859_1)));
        while (tokens.find()) {
            String token = tokens.group();
            if (token.startsWith("#")) {
                continue;
            }
            boolean string = token.startsWith("\"");
            if (token.equals("(")) {
                enclosing.push(colons);
                colons = afterKeyword ? 0 : NO_ASSEMBLY;
            } else if (token.equals(")") && !enclosing.isEmpty()) {
                colons = enclosing.pop();
            } else if (token.equals(":") && colons != NO_ASSEMBLY) {
                colons++;
            } else if (string && colons == COLONS_BEFORE && !token.equals("\"memory\"")) {
                // Adjacent literals make one name.
                tokens.appendReplacement(result, afterString ? "" : "\"cc\"");
            }
            afterString = string;
            afterKeyword = KEYWORDS.contains(token)
                    || (afterKeyword && QUALIFIER.matcher(token).matches());
        }
        return tokens.appendTail(result).toString().getBytes(ISO_8859_1);
    }

    private static String annotateRegisterVariables(String source) {
        StringBuilder result = new StringBuilder();
        int copied = 0;
        // For each open bracket, whether it lies in a declaration with the keyword "register".
        Deque<Boolean> enclosing = new ArrayDeque<>();
        boolean declaring = false;
        Matcher name = REGISTER_NAME.matcher(source);
        for (Matcher tokens = TOKEN.matcher(source); tokens.find(); ) {
            switch (tokens.group()) {
                case "(", "{" -> {
                    enclosing.push(declaring);
                    declaring = false;
                }
                case ")", "}" -> declaring = !enclosing.isEmpty() && enclosing.pop();
                case ";" -> declaring = false;
                // A global variable cannot have a register, and Clang says so.
                case "register" -> declaring = !enclosing.isEmpty();
                default -> {
                    if (declaring
                            && KEYWORDS.contains(tokens.group())
                            && name.region(tokens.end(), source.length()).lookingAt()) {
                        result.append(source, copied, tokens.start())
                                .append("__attribute__((annotate")
                                .append(source, name.start(), name.end(1))
                                .append('"' + RegisterVariables.ANNOTATION + '"')
                                .append(source, name.end(1), name.end())
                                .append("))");
                        copied = name.end();
                    }
                }
            }
        }
        return copied == 0 ? source : ALLOW_REGISTER + result.append(source, copied, source.length());
    }
}
