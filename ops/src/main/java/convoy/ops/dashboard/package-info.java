/** A read-only web page of a cluster's jobs and workers. Its scripts are among the resources. */
package convoy.ops.dashboard;
