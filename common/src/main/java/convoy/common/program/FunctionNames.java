package convoy.common.program;

import java.util.Optional;
import java.util.stream.Stream;

/** How people name a function, as against its symbol. */
public final class FunctionNames {
    private FunctionNames() {}

    /** The symbol, unless it is mangled: then the C++ name with its scopes, such as {@code dsp::Fir::run}. */
    public static String readable(String symbol) {
        String stem = stem(symbol);
        return MangledName.qualifiedName(stem)
                .map(name -> name + symbol.substring(stem.length()))
                .orElse(symbol);
    }

    /** As {@link #readable}, with template arguments and parameters, as in {@code Fir<16>::run(short const*)}. */
    public static Optional<String> signature(String symbol) {
        String stem = stem(symbol);
        return MangledSignature.of(stem).map(signature -> signature + symbol.substring(stem.length()));
    }

    /**
     * Whether a name that the user gave means this symbol. It may be the symbol, its signature, or the name in the
     * source, with any of its innermost scopes. A function of the C library also means the variant that the linker chose for it.
     */
    public static boolean means(String name, String symbol) {
        String stem = stem(symbol);
        String qualified = "::" + MangledName.qualifiedName(stem).orElse(stem);
        return name.equals(symbol)
                || name.equals(stem)
                || name.equals(qualified)
                || name.equals(readable(symbol))
                || (name.contains("(") && MangledSignature.of(stem).equals(Optional.of(name)))
                || qualified.endsWith("::" + name)
                || Stream.of(LibraryVariant.values())
                        .anyMatch(variant -> variant.of(name).equals(symbol));
    }

    /** Without what follows a dot: the file of a local symbol, or the number of a copy that the optimizer made. */
    public static String stem(String symbol) {
        int dot = symbol.indexOf('.');
        return dot <= 0 ? symbol : symbol.substring(0, dot);
    }
}
