/** The commands that explore machines. */
package convoy.ops.cli.explore;
