package convoy.backend.verify;

import convoy.backend.flow.CodeAddresses;
import convoy.backend.mir.Word;
import convoy.common.program.Bits;
import convoy.common.program.Constant;
import java.util.HashMap;
import java.util.Map;

/**
 * Makes terms in a normal form, using what is known of the conditions on one path. Terms of one instance that are equal
 * stand for equal words; those of different instances must not be mixed.
 */
final class Terms {
    // Operations have lower-case names, so these cannot clash with them.
    static final String NUMBER = "Number";
    static final String LABEL = "Label";
    static final String DISTANCE = "Distance";
    static final String OFFSET = "Offset";
    static final String SYMBOL = "Address of ";
    static final String NOT = "Not";
    private static final String CHOICE = "If";
    private static final String LOW_BITS = "LowBits";

    private final Map<Term, Term> made = new HashMap<>();
    private final Map<Term, Boolean> facts = new HashMap<>();
    private final Word word;
    final Term always;
    final Term never;

    Terms(int wordBits) {
        word = new Word(wordBits);
        always = number(1);
        never = number(0);
    }

    Term of(String name, long number, Term... arguments) {
        Term term = new Term(name, number, arguments);
        term.rank = made.size();
        Term known = made.putIfAbsent(term, term);
        return known == null ? term : known;
    }

    /** A word that equals no other. */
    Term garbage() {
        return fresh("Garbage");
    }

    /** A new symbol. The name is only for messages. */
    Term fresh(String name) {
        return of(name, made.size());
    }

    Term symbol(String name, long addend) {
        return of(SYMBOL + name, addend);
    }

    Term number(long value) {
        return of(NUMBER, word.wrap(value));
    }

    Term constant(Constant constant) {
        if (!(constant instanceof Constant.Reference reference)) {
            return number(Bits.valueOf(constant));
        }
        Term address = reference.symbol().equals(CodeAddresses.SYMBOL)
                ? of(reference.relative() ? DISTANCE : LABEL, reference.addend())
                : symbol(reference.symbol(), reference.addend());
        return reference.shift() == 0 && reference.fieldBits() >= reference.addressBits()
                ? address
                : of("Field", reference.shift(), address);
    }

    Term offset(Term base, long amount) {
        if (base.is(NUMBER)) {
            return number(base.number + amount);
        }
        if (base.is(OFFSET)) {
            return offset(base.arguments[0], base.number + amount);
        }
        return word.wrap(amount) == 0 ? base : of(OFFSET, word.wrap(amount), base);
    }

    /** What is left of a value after a bus or register of that width. */
    Term narrowed(Term value, int bits) {
        return bits >= word.bits() ? value : of(LOW_BITS, bits, value);
    }

    /** The condition that a value's lowest bit is set, or that it is clear. */
    Term test(Term value, boolean inverted) {
        Term tested = value;
        while (tested.is(LOW_BITS)) {
            tested = tested.arguments[0];
        }
        tested = tested.is(NUMBER) ? number(tested.number & 1) : tested;
        return inverted ? not(tested) : tested;
    }

    Term not(Term condition) {
        return condition.is(NUMBER)
                ? number(1 - condition.number)
                : condition.is(NOT) ? condition.arguments[0] : of(NOT, 0, condition);
    }

    /** Records that a condition holds. Returns false if it is known not to. */
    boolean assume(Term condition) {
        if (decide(condition).equals(never)) {
            return false;
        }
        facts.put(condition, true);
        facts.put(not(condition), false);
        return true;
    }

    int factCount() {
        return facts.size();
    }

    /** {@link #always} or {@link #never} if the path tells which, otherwise the condition itself. */
    Term decide(Term condition) {
        Boolean fact = facts.get(condition);
        return fact == null ? condition : fact ? always : never;
    }

    Term choice(Term condition, Term ifTrue, Term ifFalse) {
        Term decided = decide(condition);
        if (decided.is(NUMBER)) {
            return decided.equals(always) ? ifTrue : ifFalse;
        }
        if (decided.is(NOT)) {
            return choice(decided.arguments[0], ifFalse, ifTrue);
        }
        Term first = given(decided, ifTrue);
        Term second = given(not(decided), ifFalse);
        return first.equals(second) ? first : of(CHOICE, 0, decided, first, second);
    }

    /** A value as it is whenever the condition holds. */
    Term given(Term condition, Term value) {
        if (!value.is(CHOICE)) {
            return value;
        }
        Term tested = value.arguments[0];
        return tested.equals(condition)
                ? value.arguments[1]
                : tested.equals(not(condition)) ? value.arguments[2] : value;
    }
}
