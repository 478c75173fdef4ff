/** The client's side of a compile: from files on disk to a job, and running that job in this process. */
package convoy.ops.compile;
