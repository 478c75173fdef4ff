package convoy.backend.analysis;

import convoy.backend.mir.Builder;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.mir.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** A sum of nodes times coefficients, plus a constant, modulo the word size. Terms are ordered by node id. */
public record Linear(List<Term> terms, long constant) {
    public record Term(Node node, long coefficient) {}

    public static Linear of(long constant) {
        return new Linear(List.of(), constant);
    }

    public static Linear of(Node node) {
        return new Linear(List.of(new Term(node, 1)), 0);
    }

    public boolean isConstant() {
        return terms.isEmpty();
    }

    /** This plus {@code factor} times the other. */
    public Linear plus(Linear other, long factor, Word word) {
        List<Term> sum = new ArrayList<>(terms);
        for (Term term : other.terms) {
            int at = 0;
            while (at < sum.size() && sum.get(at).node.id < term.node.id) {
                at++;
            }
            long coefficient = term.coefficient * factor;
            if (at < sum.size() && sum.get(at).node == term.node) {
                coefficient += sum.remove(at).coefficient;
            }
            if (word.wrap(coefficient) != 0) {
                sum.add(at, new Term(term.node, word.wrap(coefficient)));
            }
        }
        return new Linear(sum, word.wrap(constant + other.constant * factor));
    }

    public Linear times(long factor, Word word) {
        return of(0).plus(this, factor, word);
    }

    public Linear filter(Predicate<Node> keep) {
        return new Linear(terms.stream().filter(term -> keep.test(term.node)).toList(), 0);
    }

    /** Builds the sum, with addresses and constants last so that they merge. */
    public Node build(Builder build) {
        Node sum = build.number(0);
        for (boolean constants : new boolean[] {false, true}) {
            for (Term term : terms) {
                if (term.node.op.isConstant() == constants) {
                    boolean subtract = term.coefficient < 0 && !sum.is(0);
                    Node product =
                            build.make(Op.MUL, term.node.resolved(), subtract ? -term.coefficient : term.coefficient);
                    sum = build.make(subtract ? Op.SUB : Op.ADD, sum, product);
                }
            }
        }
        return build.make(Op.ADD, sum, constant);
    }
}
