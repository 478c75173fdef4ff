/** The Java client: submit a job to a cluster, follow it, fetch its result. */
package convoy.ops.client;
