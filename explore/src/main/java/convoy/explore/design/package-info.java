/**
 * Searches for the machine that suits some programs. {@link convoy.explore.design.Designer} runs the search.
 *
 * <p>A trial, which compiles and simulates, takes a thousand times as long as the cost model. So the first machines are
 * derived from what the programs execute, each later one from the profile of the best so far, and the model sizes and
 * sifts them all before any is compiled.
 */
package convoy.explore.design;
