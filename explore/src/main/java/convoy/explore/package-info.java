/** Explores the design space: sweeps over machines, prunes their interconnects, and reports on both. */
package convoy.explore;
