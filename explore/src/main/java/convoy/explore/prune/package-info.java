/** Searches for the connections, buses and ports that a machine can do without. */
package convoy.explore.prune;
