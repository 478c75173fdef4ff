/** Edits machines, and estimates what they cost. */
package convoy.ops.explore.machine;
