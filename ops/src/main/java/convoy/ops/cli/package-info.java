/** The commands of {@code convoy}. */
package convoy.ops.cli;
