/** Fits generic operations to the ones that a machine has: expands those it lacks and fuses those it combines. */
package convoy.backend.select;
