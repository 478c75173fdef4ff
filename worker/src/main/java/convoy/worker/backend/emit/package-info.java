/** Puts scheduled regions together as procedures, and writes variables as data. */
package convoy.worker.backend.emit;
