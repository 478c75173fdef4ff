/*
 * Addition, multiplication, division and comparison for the format of float_format.h. The including file
 * defines multiply_significands.
 *
 * The common paths leave exponents where they are in the word, because extracting one takes 23 or 52
 * operations on a machine without a shifter.
 */

#define ROUTINE(operation, operands) PASTE(__##operation, MODE, operands)

/* Joins a sign and exponent with a working significand in [LEAD / 2, 2 * LEAD). The exponent suits the lower half. */
INLINE bits finish(bits head, bits working) {
    bits doubled = working + working;
    /* LLVM would shift by the condition. */
    if (!__convoy_has_shifter() && sizeof(bits) <= sizeof(word)) OPAQUE(doubled);
    int is_low = working < LEAD;
    return (is_low ? head - UNIT : head) + rounded(is_low ? doubled : working);
}

/* Beyond this difference of exponents the smaller addend cannot change the larger. */
#define WIDEST_GAP ((FRACTION_BITS + 2) * UNIT)

/* Zeros, infinities, NaNs, and sums that may overflow or be subnormal. */
RARE bits add_rare(bits large, bits small) {
    if (absolute(large) >= INFINITE) return is_nan(large) || (large ^ small) == SIGN ? large | QUIET : large;
    if (!absolute(small)) return absolute(large) ? large : large & small;
    if ((large ^ small) == SIGN) return 0;
    int exponent = normal_exponent(large), gap = exponent - normal_exponent(small);
    if (gap > FRACTION_BITS + 2) return large;
    bits addend = normal_significand(small) << EXTRA_BITS;
    ROLLED while (gap--) addend = halve_sticky(addend);
    if ((large ^ small) & SIGN) addend = -addend;
    return (large & SIGN) | round_any((normal_significand(large) << EXTRA_BITS) + addend, exponent);
}

bits ROUTINE(add, 3)(bits a, bits b) {
    int swap = a + a < b + b;
    bits large = swap ? b : a, small = swap ? a : b;
    bits exponent = large & EXPONENT, gap = exponent - (small & EXPONENT);
    /* Within these exponents both addends, or a small one that matters, and the sum are normal. */
    const bits lowest = WIDEST_GAP + UNIT, highest = EXPONENT - 2 * UNIT;
    if (UNLIKELY(exponent - lowest > highest - lowest)) return add_rare(large, small);
    if (UNLIKELY(gap > WIDEST_GAP)) return large;

    /* One place below LEAD, which leaves room for a carry. */
    bits addend = align(significand(small) << (EXTRA_BITS - 1), gap);
    bits sum = (significand(large) << (EXTRA_BITS - 1)) + ((sbits)(large ^ small) < 0 ? -addend : addend);
    bits head = large & ~FRACTION;
    if (UNLIKELY(sum < LEAD / 2)) {
        if (UNLIKELY(!sum)) return 0;
        ROLLED do {
            sum += sum;
            head -= UNIT;
        } while (sum < LEAD / 2);
    }
    return finish(head, sum);
}

bits ROUTINE(sub, 3)(bits a, bits b) { return ROUTINE(add, 3)(a, b ^ SIGN); }

/* Shift and add from the low end, four bits of b to a turn. It is a function of its own to have the registers to itself. */
static __attribute__((noinline)) bits upper_product(bits a, bits b) {
    bits product = 0;
    ROLLED do {
        UNROLLED for (int step = 0; step < 4; step++) {
            product >>= 1;
            if (sizeof(bits) <= sizeof(word)) product = add_if_odd(product, a, b);
            else if (b & 1) product += a;
            b >>= 1;
            if (sizeof(bits) <= sizeof(word)) OPAQUE(b);
        }
    } while (b);
    return product;
}

/* The product of two significands as a working one in [LEAD / 2, 2 * LEAD). */
INLINE bits product_of(bits a, bits b) {
    if (__convoy_has_multiplier()) return multiply_significands(a, b);
    a <<= EXTRA_BITS - 1;
    if (b == UNIT) return a;
    /* Whether a set bit will be lost follows from the factors' lowest set bits: b's decides which bits of a count. */
    enum { PADDING = -(FRACTION_BITS + 1) & 3 };
    bits lost = (UNIT << PADDING) - 1;
    ROLLED for (b <<= PADDING; !(b & 15); b >>= 4) lost >>= 4;
    ROLLED for (bits rest = b; !(rest & 1); rest >>= 1) lost >>= 1;
    return upper_product(a, b) | ((a & lost) != 0);
}

RARE bits multiply_rare(bits a, bits b) {
    bits sign = (a ^ b) & SIGN;
    a = absolute(a);
    b = absolute(b);
    bits large = a > b ? a : b, small = a > b ? b : a;
    if (large >= INFINITE) return large > INFINITE || !small ? large | QUIET : sign | INFINITE;
    if (!small) return sign;
    bits product = product_of(normal_significand(a), normal_significand(b));
    return sign | round_any(product, normal_exponent(a) + normal_exponent(b) - BIAS + 1);
}

bits ROUTINE(mul, 3)(bits a, bits b) {
    /* Factors from the middle quarter of the exponents have a normal product, and one comparison covers both. */
    const bits span = SIGN / 4, lowest = (SIGN - span) / 2;
    if (UNLIKELY(((a - lowest) | (b - lowest)) & (SIGN - span))) return multiply_rare(a, b);
    /* The signs add up modulo 2 in the top bit. */
    bits head = (a & ~FRACTION) + (b & ~FRACTION) - BIAS * UNIT;
    return finish(head, product_of(significand(a), significand(b)));
}

/* The quotient of two significands as a working one in [LEAD / 2, 2 * LEAD). */
INLINE bits quotient_of(bits rest, bits divisor) {
    /* The loop ends when this marker has moved up to 2 * LEAD. */
    bits quotient = 1;
    ROLLED do {
        bits fits = rest >= divisor;
        rest = fits ? rest - divisor : rest;
        rest += rest;
        quotient += quotient + fits;
    } while (quotient < 2 * LEAD);
    return (quotient - 2 * LEAD) | (rest != 0);
}

/* Its loop outweighs the general unpacking and rounding, so there is no separate common path. */
bits ROUTINE(div, 3)(bits a, bits b) {
    bits sign = (a ^ b) & SIGN;
    a = absolute(a);
    b = absolute(b);
    if (UNLIKELY(a - 1 >= INFINITE - 1 || b - 1 >= INFINITE - 1)) {
        if (a == b || a > INFINITE || b > INFINITE) return NOT_A_NUMBER;
        return a > b ? sign | INFINITE : sign;
    }
    bits quotient = quotient_of(normal_significand(a), normal_significand(b));
    return sign | round_any(quotient, normal_exponent(a) - normal_exponent(b) + BIAS);
}

/* An integer that is ordered like the number; both zeros give 0. */
INLINE sbits rank(bits x) { return (sbits)x < 0 ? SIGN - x : x; }

/* a > b, and false for a NaN: a NaN's rank lies beyond the infinities, so two bounds exclude all four cases. */
INLINE int greater(bits a, bits b) {
    return rank(a) > rank(b) && rank(a) <= (sbits)INFINITE && rank(b) >= -(sbits)INFINITE;
}

INLINE int at_least(bits a, bits b) {
    return rank(a) >= rank(b) && rank(a) <= (sbits)INFINITE && rank(b) >= -(sbits)INFINITE;
}

INLINE int differs(bits a, bits b) { return (a != b && absolute(a | b)) || is_nan(a); }

/* Each result compares with zero as a does with b, for the routine's own relation. */
sword ROUTINE(gt, 2)(bits a, bits b) { return greater(a, b); }

sword ROUTINE(lt, 2)(bits a, bits b) { return -greater(b, a); }

sword ROUTINE(ge, 2)(bits a, bits b) { return at_least(a, b) - 1; }

sword ROUTINE(le, 2)(bits a, bits b) { return !at_least(b, a); }

sword ROUTINE(eq, 2)(bits a, bits b) { return differs(a, b); }

sword ROUTINE(ne, 2)(bits a, bits b) { return differs(a, b); }

sword ROUTINE(unord, 2)(bits a, bits b) { return is_nan(a) || is_nan(b); }

bits ROUTINE(powi, 2)(bits base, i32 power) {
    const bits one = BIAS * UNIT;
    bits result = one;
    ROLLED for (u32 rest = power < 0 ? -(u32)power : (u32)power; rest; rest >>= 1) {
        if (rest & 1) result = ROUTINE(mul, 3)(result, base);
        base = ROUTINE(mul, 3)(base, base);
    }
    return power < 0 ? ROUTINE(div, 3)(one, result) : result;
}
