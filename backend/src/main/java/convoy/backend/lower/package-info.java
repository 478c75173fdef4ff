/**
 * Turns LLVM IR into the machine-level IR. Every value becomes a list of words: an aggregate's or vector's members in
 * order, and a wide integer's words from the least significant up. The bits above an integer's width may hold anything,
 * except that an {@code i1} is always 0 or 1.
 */
package convoy.backend.lower;
