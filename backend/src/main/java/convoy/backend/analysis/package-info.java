/** Facts about a function: dominators, loops, frequencies, induction variables and aliasing. Each needs a tidy function. */
package convoy.backend.analysis;
