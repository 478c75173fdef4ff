/**
 * The debugger. {@code DebugAdapter} speaks the Debug Adapter Protocol, {@code RunControl} holds and resumes a simulation,
 * and a {@code Stop} reads the stack and the variables while it is held.
 */
package convoy.ops.debug;
