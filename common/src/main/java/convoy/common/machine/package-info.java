/** The model of a processor, and the ADF files that describe one. */
package convoy.common.machine;
