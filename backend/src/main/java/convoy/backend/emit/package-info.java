/** Puts scheduled superblocks together as procedures, and writes variables as data. */
package convoy.backend.emit;
