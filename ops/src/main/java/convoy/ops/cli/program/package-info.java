/** The commands that work on linked programs: sim, asm and disasm. */
package convoy.ops.cli.program;
