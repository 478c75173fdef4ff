/**
 * Cuts a function into superblocks and decides where each value is at the start of each. What happens to values inside a
 * superblock, and which of them ever touch a register, is left to the scheduler.
 */
package convoy.backend.allocate;
