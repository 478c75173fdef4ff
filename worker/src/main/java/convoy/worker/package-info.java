/** Turns partitions into objects, through the caches and the backend. */
package convoy.worker;
