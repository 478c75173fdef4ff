package convoy.common.frontend;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Explains the errors by which Clang reports a part of C++ that a TTA program cannot have. */
final class CxxAdvice {
    private static final Pattern EXCEPTIONS = Pattern.compile("error: cannot use '\\w+' with exceptions disabled");
    private static final Pattern STREAMS = notFound("(i|o|io|s|f|str|sync|span)stream|ios|iomanip|streambuf");
    private static final Pattern STREAM_USE = Pattern.compile("error: .*(\\bbasic_(i|o|io)(string|f)?stream\\b"
            + "|'std::(i|o|io)stream'|'(w?c(in|out|err|log)|endl|set(w|fill|precision))' in namespace 'std')");
    private static final Pattern LIBRARY = notFound(
            "algorithm|any|array|atomic|bit|bitset|cfenv|charconv|chrono|clocale"
                    + "|compare|complex|concepts|coroutine|cwchar|cwctype|deque|exception|expected|flat_(map|set)|format"
                    + "|forward_list|functional|iosfwd|iterator|limits|list|map|mdspan|memory|mutex|numbers|numeric|optional"
                    + "|queue|random|ranges|ratio|scoped_allocator|set|source_location|span|stack|stdexcept|string|string_view"
                    + "|system_error|tuple|type_traits|typeindex|typeinfo|unordered_(map|set)|valarray|variant|vector|version");

    /** The small headers that stand in for libc++'s lack most of the namespace. */
    private static final Pattern LIBRARY_NAME = Pattern.compile("error: no .* in namespace 'std'");

    private CxxAdvice() {}

    private static Pattern notFound(String headers) {
        return Pattern.compile("error: '(" + headers + ")' file not found");
    }

    /** {@code messages} are those of a failed compile with the flags. */
    static Optional<String> on(String messages, Abi abi, List<String> flags) {
        if (EXCEPTIONS.matcher(messages).find()) {
            return Optional.of("Convoy has no C++ exceptions, whatever the options; report errors by value, as with"
                    + " std::optional, or end the program with abort()");
        }
        if (STREAMS.matcher(messages).find() || STREAM_USE.matcher(messages).find()) {
            return Optional.of("Convoy has no C++ streams; use <cstdio>");
        }
        boolean needsLibrary = LIBRARY.matcher(messages).find()
                || LIBRARY_NAME.matcher(messages).find();
        return needsLibrary && Libcxx.choose(abi, flags).isEmpty()
                ? Optional.of(Libcxx.whyMissing(abi, flags))
                : Optional.empty();
    }
}
