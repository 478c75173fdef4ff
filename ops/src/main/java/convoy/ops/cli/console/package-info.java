/** What commands print, and the care that they take of existing files. */
package convoy.ops.cli.console;
