/** Cuts a linked program into parts that compile independently. */
package convoy.coordinator.partition;
