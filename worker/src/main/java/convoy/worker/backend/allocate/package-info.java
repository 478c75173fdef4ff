/**
 * Cuts a function into regions and decides where each value is at the start of each. What happens to values inside a
 * region, and which of them ever touch a register, is left to the scheduler.
 */
package convoy.worker.backend.allocate;
