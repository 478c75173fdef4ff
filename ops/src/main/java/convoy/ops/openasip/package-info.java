/** Runs OpenASIP's own tools, where they are installed. */
package convoy.ops.openasip;
