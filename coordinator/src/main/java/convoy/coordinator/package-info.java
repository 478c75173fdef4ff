/** Drives a job: links its modules, cuts them into partitions, has those compiled and reassembles the objects. */
package convoy.coordinator;
