/** Facts about a graph: dominators, loops, frequencies, induction variables and aliasing. Each needs a tidy graph. */
package convoy.backend.analysis;
