/**
 * Makes and edits machines, and estimates what they cost.
 *
 * <p>{@link convoy.explore.machine.NewMachine} makes one from nothing. Each edit is a static method from a machine to a
 * new machine, in the class that is named for the part: {@code Operations}, {@code Units}, {@code Buses},
 * {@code RegisterFiles}, {@code Connections}, {@code Immediates}, {@code Guards}, {@code Latencies}, and
 * {@code Components} for copies. An edit connects what it adds and leaves no dangling reference. It throws a
 * {@code ConvoyException} for a name that is unknown or taken. Whether C can still be compiled is for the machine
 * check to say, after the last edit.
 */
package convoy.explore.machine;
