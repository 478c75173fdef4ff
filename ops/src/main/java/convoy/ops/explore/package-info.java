/** Puts the compiler behind the interfaces through which sweeps and pruning compile. */
package convoy.ops.explore;
