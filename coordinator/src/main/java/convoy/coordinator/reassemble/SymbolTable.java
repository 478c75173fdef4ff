package convoy.coordinator.reassemble;

import static java.util.Objects.requireNonNull;

import convoy.common.ConvoyException;
import convoy.common.program.ObjectFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Resolves the references of a set of objects. */
final class SymbolTable {
    private static final int MAX_ALIAS_CHAIN = 1000;

    private final UnaryOperator<String> substitution;
    private final List<Definition> definitions = new ArrayList<>();
    private final IdentityHashMap<LinkObject, Map<String, Entry>> locals = new IdentityHashMap<>();
    private final Map<String, Entry> globals = new HashMap<>();
    private final Definition nothing = Definition.absolute("null");

    /** A place in a definition. */
    record Target(Definition definition, long offset) {
        long address() {
            return definition.address() + offset;
        }
    }

    /** Either a definition, or an alias with its object. */
    private record Entry(
            int strength,
            @Nullable Definition definition,
            @Nullable LinkObject owner,
            ObjectFile.@Nullable Alias alias) {}

    SymbolTable(List<LinkObject> objects, UnaryOperator<String> substitution) {
        this.substitution = substitution;
        for (LinkObject object : objects) {
            locals.put(object, new HashMap<>());
            for (ObjectFile.Procedure procedure : object.file().procedures()) {
                add(object, procedure.name(), procedure.binding(), Definition.of(object, procedure), null);
            }
            for (ObjectFile.Datum datum : object.file().data()) {
                add(object, datum.name(), datum.binding(), Definition.of(object, datum), null);
            }
            for (ObjectFile.Alias alias : object.file().aliases()) {
                add(object, alias.name(), alias.binding(), null, alias);
            }
        }
    }

    private void add(
            LinkObject object,
            String name,
            ObjectFile.Binding binding,
            @Nullable Definition definition,
            ObjectFile.@Nullable Alias alias) {
        if (definition != null) {
            definitions.add(definition);
        }
        int strength = (object.library() ? 0 : 2) + (binding == ObjectFile.Binding.WEAK ? 0 : 1);
        Map<String, Entry> scope = binding == ObjectFile.Binding.LOCAL ? requireNonNull(locals.get(object)) : globals;
        scope.merge(
                name,
                new Entry(strength, definition, object, alias),
                (first, second) -> second.strength() > first.strength() ? second : first);
    }

    /** Defines a symbol unless an object does. */
    void provide(Definition definition) {
        globals.putIfAbsent(definition.name(), new Entry(0, definition, null, null));
    }

    /** Every definition of the objects, in their order. */
    List<Definition> definitions() {
        return definitions;
    }

    /** What the name means in an object, or globally if there is none. */
    @Nullable
    Target find(@Nullable LinkObject from, String symbol) {
        LinkObject scope = from;
        String name = symbol;
        long offset = 0;
        for (int step = 0; step < MAX_ALIAS_CHAIN; step++) {
            Entry entry =
                    scope == null ? null : requireNonNull(locals.get(scope)).get(name);
            if (entry == null) {
                entry = globals.get(substitution.apply(name));
            }
            if (entry == null) {
                return scope != null && scope.weakReferences().contains(name) ? new Target(nothing, 0) : null;
            }
            if (entry.definition() != null) {
                return new Target(entry.definition(), offset);
            }
            ObjectFile.Alias alias = requireNonNull(entry.alias());
            scope = entry.owner();
            name = alias.target();
            offset += alias.addend();
        }
        throw new ConvoyException("the alias '" + symbol + "' leads back to itself");
    }

    /** An object's definition of a name, unless another object's has replaced it. */
    @SuppressWarnings("ReferenceEquality") // Objects are large, and each is here once.
    @Nullable
    Definition own(LinkObject object, String name) {
        Entry entry = requireNonNull(locals.get(object)).getOrDefault(name, globals.get(name));
        return entry != null && entry.owner() == object ? entry.definition() : null;
    }

    Target get(@Nullable LinkObject from, String symbol) {
        return requireNonNull(find(from, symbol), symbol);
    }
}
