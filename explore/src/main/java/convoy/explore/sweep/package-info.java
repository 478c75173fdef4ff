/** Measures programs on a list of machines, or on the variations of one. */
package convoy.explore.sweep;
