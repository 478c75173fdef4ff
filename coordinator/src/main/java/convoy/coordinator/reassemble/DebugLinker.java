package convoy.coordinator.reassemble;

import convoy.common.debug.DebugInfo;
import convoy.common.debug.DebugProcedure;
import convoy.common.debug.DebugUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Joins the debug information of a program's objects, and gives their symbols the addresses that they have got. */
final class DebugLinker {
    private record Described(LinkObject object, DebugUnit unit) {}

    private final SymbolTable symbols;
    private final Set<Definition> live;
    private final Set<Definition> described = new HashSet<>();
    private final Set<Definition> exposed = new HashSet<>();

    DebugLinker(SymbolTable symbols, Set<Definition> live) {
        this.symbols = symbols;
        this.live = live;
    }

    /** An encoded {@link DebugInfo}, or nothing if no object has any. */
    byte[] link(List<LinkObject> objects) {
        List<Described> units = objects.stream()
                .filter(object -> object.file().debugInfo().length > 0)
                .map(object ->
                        new Described(object, DebugUnit.decode(object.file().debugInfo())))
                .toList();
        if (units.isEmpty()) {
            return new byte[0];
        }
        List<List<DebugInfo.Code>> code = units.stream().map(this::placeCode).toList();
        List<Integer> foreign = new ArrayList<>();
        for (Definition definition : symbols.definitions()) {
            if (live.contains(definition) && !described.contains(definition)) {
                definition.references().forEach(symbol -> expose(definition.owner(), symbol));
                if (definition.isProcedure() && !definition.owner().library()) {
                    foreign.add((int) definition.address());
                }
            }
        }
        List<DebugInfo.LinkedUnit> linked = new ArrayList<>();
        for (int i = 0; i < units.size(); i++) {
            linked.add(new DebugInfo.LinkedUnit(units.get(i).unit, code.get(i), placeData(units.get(i))));
        }
        return new DebugInfo(linked, foreign).encode();
    }

    private List<DebugInfo.Code> placeCode(Described source) {
        List<DebugInfo.Code> code = new ArrayList<>();
        for (DebugProcedure procedure : source.unit.procedures()) {
            Definition definition = symbols.own(source.object, procedure.symbol());
            if (definition != null && live.contains(definition)) {
                described.add(definition);
                code.add(new DebugInfo.Code(procedure.symbol(), (int) definition.address()));
                procedure.accesses().exposed().forEach(symbol -> expose(source.object, symbol));
            }
        }
        return code;
    }

    private List<DebugInfo.Datum> placeData(Described source) {
        Set<String> names = new TreeSet<>();
        source.unit.declarations().globals().forEach(global -> names.add(global.symbol()));
        for (DebugProcedure procedure : source.unit.procedures()) {
            names.addAll(procedure.accesses().read());
            names.addAll(procedure.accesses().written());
        }
        List<DebugInfo.Datum> data = new ArrayList<>();
        for (String name : names) {
            Definition definition = find(source.object, name);
            if (definition != null && definition.isDatum() && live.contains(definition)) {
                data.add(new DebugInfo.Datum(
                        name,
                        definition.datum().space(),
                        definition.address(),
                        definition.size(),
                        exposed.contains(definition)));
            }
        }
        return data;
    }

    private void expose(LinkObject from, String symbol) {
        Definition definition = find(from, symbol);
        if (definition != null) {
            exposed.add(definition);
        }
    }

    private @Nullable Definition find(LinkObject from, String symbol) {
        SymbolTable.Target target = symbols.find(from, symbol);
        return target == null ? null : target.definition();
    }
}
