/**
 * The cycle-accurate simulator. Instructions are decoded once into steps over one array of slots; an interpreter runs
 * the steps, and those that run often are translated to JVM bytecode.
 */
package convoy.common.sim;
