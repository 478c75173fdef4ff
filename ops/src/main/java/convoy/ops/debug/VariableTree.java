package convoy.ops.debug;

import static convoy.ops.debug.Requests.required;

import convoy.common.ConvoyException;
import convoy.common.debug.SourceType.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.eclipse.lsp4j.debug.EvaluateArguments;
import org.eclipse.lsp4j.debug.EvaluateResponse;
import org.eclipse.lsp4j.debug.Scope;
import org.eclipse.lsp4j.debug.ScopePresentationHint;
import org.eclipse.lsp4j.debug.ValueFormat;
import org.eclipse.lsp4j.debug.Variable;
import org.eclipse.lsp4j.debug.VariablesArguments;
import org.eclipse.lsp4j.debug.VariablesArgumentsFilter;
import org.jspecify.annotations.Nullable;

/** What an editor can unfold at one stop. The protocol names each branch by a number. */
final class VariableTree {
    /** For an editor that asks for a whole array at once. */
    private static final int MAX_ELEMENTS = 10_000;

    /** A list of the program's values, or of the processor's, which have no types. */
    private sealed interface Branch {}

    /** Named values, or else the elements of an array. */
    private record OfValues(
            Supplier<List<Value.Named>> named, @Nullable Value array) implements Branch {}

    private record OfProcessor(Function<Boolean, List<Variable>> entries) implements Branch {}

    final Stop stop;
    private final Values values;
    private final List<Branch> branches = new ArrayList<>();

    VariableTree(Stop stop) {
        this.stop = stop;
        values = stop.values;
    }

    private int add(Branch branch) {
        branches.add(branch);
        return branches.size();
    }

    private Branch branch(int reference) {
        if (reference < 1 || reference > branches.size()) {
            throw new ConvoyException("there is no variable with the reference " + reference + " at this stop");
        }
        return branches.get(reference - 1);
    }

    /** Frames are numbered from 1. Without a number, it is the innermost. */
    private VisibleVariables names(@Nullable Integer frame) {
        if (frame != null && (frame < 1 || frame > stop.frames().size())) {
            throw new ConvoyException("there is no frame " + frame + " at this stop");
        }
        return new VisibleVariables(values, stop.frames().get(frame == null ? 0 : frame - 1));
    }

    List<Scope> scopes(int frame) {
        VisibleVariables names = names(frame);
        return List.of(
                scope("Locals", ScopePresentationHint.LOCALS, new OfValues(names::locals, null)),
                scope("Globals", null, new OfValues(names::globals, null)),
                scope("Registers", ScopePresentationHint.REGISTERS, new OfProcessor(this::processor)));
    }

    private Scope scope(String name, @Nullable String hint, Branch branch) {
        Scope scope = new Scope();
        scope.setName(name);
        scope.setPresentationHint(hint);
        scope.setVariablesReference(add(branch));
        return scope;
    }

    private List<Variable> processor(boolean hexadecimal) {
        ProcessorView view = new ProcessorView(values.index, stop.state, hexadecimal);
        List<Variable> entries = plain(view.counters());
        view.groups().forEach((name, members) -> {
            Variable group = plain(name, "");
            group.setVariablesReference(add(new OfProcessor(unused -> plain(members))));
            entries.add(group);
        });
        return entries;
    }

    private static List<Variable> plain(Map<String, String> entries) {
        List<Variable> variables = new ArrayList<>();
        entries.forEach((name, text) -> variables.add(plain(name, text)));
        return variables;
    }

    private static Variable plain(String name, String text) {
        Variable variable = new Variable();
        variable.setName(name);
        variable.setValue(text);
        return variable;
    }

    List<Variable> children(VariablesArguments request) {
        boolean hexadecimal = isHexadecimal(request.getFormat());
        int start = Math.max(0, Objects.requireNonNullElse(request.getStart(), 0));
        int count = request.getCount() == null || request.getCount() <= 0
                ? MAX_ELEMENTS
                : Math.min(request.getCount(), MAX_ELEMENTS);
        Branch branch = branch(request.getVariablesReference());
        if (branch instanceof OfProcessor processor) {
            return processor.entries.apply(hexadecimal).stream()
                    .skip(start)
                    .limit(count)
                    .toList();
        }
        Value array = ((OfValues) branch).array;
        if (request.getFilter()
                == (array == null ? VariablesArgumentsFilter.INDEXED : VariablesArgumentsFilter.NAMED)) {
            return List.of();
        }
        Stream<Value.Named> named = array == null
                ? ((OfValues) branch).named.get().stream().skip(start)
                : LongStream.range(start, values.length(array))
                        .mapToObj(i -> new Value.Named("[" + i + "]", values.element(array, i)));
        return named.limit(count)
                .map(each -> variable(each.name(), each.value(), hexadecimal))
                .toList();
    }

    private static boolean isHexadecimal(@Nullable ValueFormat format) {
        return format != null && Boolean.TRUE.equals(format.getHex());
    }

    /** The value that a branch lists under a name, or without a branch that of an expression. Registers are none. */
    Optional<Value> find(@Nullable Integer reference, String name, @Nullable Integer frame) {
        if (reference == null || reference == 0) {
            return Optional.of(ExpressionParser.evaluate(name, values, names(frame)));
        }
        if (!(branch(reference) instanceof OfValues list)) {
            return Optional.empty();
        }
        if (list.array != null && name.matches("\\[\\d{1,18}]")) {
            return Optional.of(values.element(list.array, Long.parseLong(name.substring(1, name.length() - 1))));
        }
        return list.named.get().stream()
                .filter(each -> each.name().equals(name))
                .map(each -> values.referent(each.value()))
                .findFirst();
    }

    EvaluateResponse evaluate(EvaluateArguments request) {
        Variable result = evaluate(
                required(request.getExpression(), "expression"),
                request.getFrameId(),
                isHexadecimal(request.getFormat()));
        EvaluateResponse response = new EvaluateResponse();
        response.setResult(result.getValue());
        response.setType(result.getType());
        response.setVariablesReference(result.getVariablesReference());
        response.setIndexedVariables(result.getIndexedVariables());
        response.setMemoryReference(result.getMemoryReference());
        return response;
    }

    /** An expression of C, or {@code $} and a name from the scope of the registers. */
    private Variable evaluate(String text, @Nullable Integer frame, boolean hexadecimal) {
        if (text.strip().startsWith("$")) {
            return plain(
                    text,
                    new ProcessorView(values.index, stop.state, hexadecimal)
                            .find(text.strip().substring(1)));
        }
        return variable(text, ExpressionParser.evaluate(text, values, names(frame)), hexadecimal);
    }

    private Variable variable(String name, Value given, boolean hexadecimal) {
        Value value = values.referent(given);
        Variable variable = plain(name, new ValueText(values, hexadecimal).of(value));
        variable.setType(given.type().name());
        if (values.length(value) > 0) {
            variable.setIndexedVariables((int) Math.min(values.length(value), Integer.MAX_VALUE));
            variable.setVariablesReference(add(new OfValues(List::of, value)));
        } else if (!values.parts(value).isEmpty()) {
            variable.setVariablesReference(add(new OfValues(() -> values.parts(value), null)));
        }
        // As the protocol has it, a pointer opens the memory that it points to.
        Type type = value.type().bare();
        boolean leads = type.kind() == Kind.POINTER && type.target().bare().kind() != Kind.FUNCTION;
        if ((leads ? values.pointee(value) : value) instanceof Value.Stored stored) {
            variable.setMemoryReference(Addresses.reference(values.index, stored.space(), stored.address()));
        }
        return variable;
    }
}
