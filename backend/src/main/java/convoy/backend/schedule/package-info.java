/**
 * Places a sequence's machine instructions in time, one after the other, routing each operand from wherever its value
 * is.
 *
 * <p>A result stays in its port until something is about to overwrite it, and only then gets a register. So bypassing
 * and dead-result removal are the normal case, and registers within a superblock are allocated as it is scheduled.
 * Every live value has one <em>open</em> live range, which lasts until further notice. A machine instruction can
 * therefore always be placed after everything else; the scheduler's skill lies in finding an earlier gap.
 */
package convoy.backend.schedule;
