/**
 * Finds the operations that would make programs faster on a machine. {@link convoy.explore.suggest.Cuts} lists the graphs
 * in their hot code, a {@link convoy.explore.suggest.Ranking} estimates which is worth the most for its area, and the
 * {@link convoy.explore.suggest.Suggester} measures those in turn.
 */
package convoy.explore.suggest;
