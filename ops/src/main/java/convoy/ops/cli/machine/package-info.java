/** The commands that make, edit and draw a machine. */
package convoy.ops.cli.machine;
