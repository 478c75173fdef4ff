/** What operations are: the built-in base set and the user's own, from OSAL files. */
package convoy.common.operation;
