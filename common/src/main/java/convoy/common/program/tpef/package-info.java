/** TPEF, the file format in which OpenASIP's tools exchange linked programs. */
package convoy.common.program.tpef;
