/** OpenASIP's assembly language, in both directions. */
package convoy.common.program.asm;
