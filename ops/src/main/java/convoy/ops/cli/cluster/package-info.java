/** The commands that run or use a cluster. */
package convoy.ops.cli.cluster;
