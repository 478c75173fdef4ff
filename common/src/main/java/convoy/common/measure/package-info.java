/** Runs a program for its figures alone, on a worker or on the client. */
package convoy.common.measure;
