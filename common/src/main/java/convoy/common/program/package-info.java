/** Scheduled programs and relocatable objects. */
package convoy.common.program;
