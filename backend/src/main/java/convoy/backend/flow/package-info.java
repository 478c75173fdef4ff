/**
 * A superblock as a dependence graph of machine instructions, the orders in which the scheduler can take them, and the
 * spiller. A spilled order never needs more registers than there are, which is what lets the scheduler always finish.
 */
package convoy.backend.flow;
