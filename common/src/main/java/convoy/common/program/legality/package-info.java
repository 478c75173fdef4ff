/** Checks, from the machine alone, that instructions can be loaded, encoded and run. */
package convoy.common.program.legality;
