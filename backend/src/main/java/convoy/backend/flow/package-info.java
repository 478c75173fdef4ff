/**
 * A superblock as data flow between machine operations, and the orders in which the scheduler can take them. An order never
 * needs more registers than there are, which is what lets the scheduler always finish.
 */
package convoy.backend.flow;
