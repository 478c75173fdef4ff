/** Edits machines, and estimates what they cost. */
package convoy.explore.machine;
