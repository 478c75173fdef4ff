package convoy.backend.verify;

import java.util.HashMap;
import java.util.Map;

/**
 * The results of operations in one run, whether of a sequence or of its moves. The frame's word slots are followed
 * exactly. Any other load stands for its address, and its place among the stores is checked apart.
 */
final class OperationResults {
    private final Terms terms;
    private final Map<Term, Integer> runs = new HashMap<>();
    private final Map<Term, Term> slots = new HashMap<>();

    OperationResults(Terms terms) {
        this.terms = terms;
    }

    /** For code beyond an exit that is taken. If it runs early, it reloads what the path has spilled so far. */
    OperationResults fork() {
        OperationResults fork = new OperationResults(terms);
        fork.slots.putAll(slots);
        return fork;
    }

    /** The outputs of an application that runs if the condition holds. Otherwise they mean nothing. */
    Term[] of(Meaning meaning, Term application, Term condition) {
        Term[] outputs = new Term[meaning.definition.outputs().size()];
        Term run = meaning.hasState && outputs.length > 0
                ? terms.of("Run", runs.merge(application, 1, Integer::sum), application)
                : application;
        for (int i = 0; i < outputs.length; i++) {
            Term output = i == 0 ? run : terms.of("Output", i, run);
            outputs[i] = terms.decide(condition).equals(terms.always) ? output : terms.of("Only", 0, condition, output);
        }
        return outputs;
    }

    Term slot(Term address) {
        Term content = slots.get(address);
        return content != null ? content : terms.of("Slot", 0, address);
    }

    void setSlot(Term address, Term content) {
        slots.put(address, content);
    }
}
