/** Merges a job's modules into one, and decides what comes from the C library. */
package convoy.coordinator.link;
