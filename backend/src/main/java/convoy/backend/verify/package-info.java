/**
 * Translation validation of everything after the MIR: register allocation, spilling, scheduling and assembly. {@link
 * convoy.backend.verify.ScheduleChecker} runs it on every function that is compiled.
 *
 * <p>It trusts the machine's description, the calling convention, which operation stands for a node, which memory
 * accesses may overlap, the least trip count of a loop, and inline assembly.
 */
package convoy.backend.verify;
