/** Compiles and simulates programs on many machines: what a sweep and pruning have in common. */
package convoy.explore.measure;
