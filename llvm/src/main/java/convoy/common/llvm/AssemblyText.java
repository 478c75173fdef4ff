package convoy.common.llvm;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A piece of assembly in the GNU syntax, and what can be told of it without an assembler. The lists of words are
 * generous: a word that is no symbol only keeps more together than is needed.
 *
 * @param owner the function that holds it, or {@link ModuleSplitter#FILE_SCOPE_ASSEMBLY}
 */
public record AssemblyText(String owner, String text) {
    private static final String WORD = "[A-Za-z_.][\\w.]*+";

    /** Strings, operands of the statement, registers and the like are matched only so that they are skipped. */
    private static final Pattern TOKEN =
            Pattern.compile("\"(?:\\\\.|[^\"\\\\\\n])*+\"|\\$\\{[^}]*+}|[%@\\\\\\d][\\w.]*+"
                    + "|(?<end>[\\n;])|(?<word>" + WORD + ")(?<defines>[ \\t]*+[:=])?");

    /** These give their first operand a meaning that holds only in the same object. */
    private static final Set<String> DEFINING =
            Set.of(".macro", ".set", ".equ", ".equiv", ".comm", ".lcomm", ".symver", ".weakref", ".weak");

    /** Macros can put any directive together from pieces, and {@code .print} writes to a service's output. */
    private static final List<String> UNSAFE = List.of(".incbin", ".include", ".macro", ".irp", ".irpc", ".print");

    /** The start of a directive, and what follows it. Inside {@code .rept}, a backslash can join it to more. */
    private static final Pattern DIRECTIVE = Pattern.compile("(\\.[a-z]*+)([$\\w]|\\\\(?![\\w\"\\\\])|)");

    private enum Role {
        DEFINED,
        MNEMONIC,
        OPERAND
    }

    private record Word(String text, Role role, int start) {}

    public boolean isFileScope() {
        return owner.equals(ModuleSplitter.FILE_SCOPE_ASSEMBLY);
    }

    /** The words that may be symbols. */
    public Set<String> symbols() {
        return select(word -> word.role != Role.MNEMONIC);
    }

    /** With the mnemonics, which may be macros. */
    public Set<String> allWords() {
        return select(word -> true);
    }

    /** Its labels, macros and the like. */
    public Set<String> definitions() {
        return select(word -> word.role == Role.DEFINED);
    }

    private Set<String> select(Predicate<Word> wanted) {
        return words().stream().filter(wanted).map(Word::text).collect(Collectors.toCollection(TreeSet::new));
    }

    String withSymbolsRenamed(Map<String, String> names) {
        StringBuilder renamed = new StringBuilder();
        int copied = 0;
        for (Word word : words()) {
            if (word.role != Role.MNEMONIC && names.containsKey(word.text)) {
                renamed.append(text, copied, word.start).append(names.get(word.text));
                copied = word.start + word.text.length();
            }
        }
        return renamed.append(text, copied, text.length()).toString();
    }

    private List<Word> words() {
        List<Word> words = new ArrayList<>();
        Role next = Role.MNEMONIC;
        for (Matcher token = TOKEN.matcher(text); token.find(); ) {
            String word = token.group("word");
            if (token.group("end") != null) {
                next = Role.MNEMONIC;
            } else if (word != null && next == Role.MNEMONIC && token.group("defines") != null) {
                words.add(new Word(word, Role.DEFINED, token.start()));
                next = token.group().endsWith(":") ? Role.MNEMONIC : Role.OPERAND;
            } else if (word != null) {
                words.add(new Word(word, next, token.start()));
                next = next == Role.MNEMONIC && DEFINING.contains(word) ? Role.DEFINED : Role.OPERAND;
            }
        }
        return words;
    }

    /** A directive by which it could read a file, even one that an operand would complete. */
    public Optional<String> unsafeDirective() {
        for (Matcher found = DIRECTIVE.matcher(text.toLowerCase(Locale.ROOT)); found.find(); ) {
            for (String directive : UNSAFE) {
                boolean continued =
                        found.group(2).equals("\\") || (found.group(2).equals("$") && !isFileScope());
                if ((continued && directive.startsWith(found.group(1)))
                        || found.group().equals(directive)) {
                    return Optional.of(directive);
                }
            }
        }
        return Optional.empty();
    }

    /** An operand prints a symbol's name, which could be all or the start of such a directive. */
    static Optional<String> unsafeDirectiveFrom(String symbol) {
        String name = symbol.replace("\1", "").toLowerCase(Locale.ROOT);
        return UNSAFE.stream()
                .filter(directive -> !name.isEmpty() && directive.startsWith(name))
                .findFirst();
    }
}
