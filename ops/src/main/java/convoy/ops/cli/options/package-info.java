/** The options of every command that compiles. */
package convoy.ops.cli.options;
