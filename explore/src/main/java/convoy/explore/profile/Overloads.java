package convoy.explore.profile;

import convoy.common.program.FunctionNames;
import convoy.common.program.Move;
import convoy.common.program.Program;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Names a program's functions so that C++ overloads, and the instances of a template, differ. A name stays short if
 * only one function has it. Others get their signature, or their symbol if that does not tell them apart.
 */
final class Overloads {
    private final Map<String, String> longNames = new HashMap<>();

    Overloads(Program program) {
        Map<String, Set<String>> symbolsByName = new HashMap<>();
        for (Program.CodeLabel procedure : program.procedures()) {
            String symbol = FunctionNames.stem(procedure.name());
            note(symbolsByName, FunctionNames.readable(symbol), symbol);
        }
        program.instructions().stream()
                .flatMap(instruction -> instruction.moves().stream())
                .flatMap(move -> Stream.ofNullable(move.line()))
                .distinct()
                .flatMap(line -> line.frames().stream())
                .filter(frame -> !frame.function().isEmpty())
                .forEach(frame -> note(
                        symbolsByName, frame.function(), frame.symbol().isEmpty() ? frame.function() : frame.symbol()));
        symbolsByName.values().stream()
                .filter(symbols -> symbols.size() > 1)
                .flatMap(Collection::stream)
                .distinct()
                .collect(Collectors.groupingBy(
                        symbol -> FunctionNames.signature(symbol).orElseGet(() -> FunctionNames.readable(symbol))))
                .forEach((name, symbols) ->
                        symbols.forEach(symbol -> longNames.put(symbol, lengthen(name, symbol, symbols.size()))));
    }

    private static void note(Map<String, Set<String>> symbolsByName, String name, String symbol) {
        symbolsByName.computeIfAbsent(name, unused -> new HashSet<>()).add(symbol);
    }

    private static String lengthen(String name, String symbol, int sharers) {
        boolean tells = sharers == 1 && FunctionNames.signature(symbol).isPresent();
        return tells || name.equals(symbol) ? name : name + " [" + symbol + "]";
    }

    String nameOfProcedure(String symbol) {
        String stem = FunctionNames.stem(symbol);
        String name = longNames.get(stem);
        return name == null ? FunctionNames.readable(symbol) : name + symbol.substring(stem.length());
    }

    String nameOf(Move.SourceLine frame) {
        return longNames.getOrDefault(frame.symbol(), frame.function());
    }
}
