/** The command {@code cc}. */
package convoy.ops.cli.cc;
