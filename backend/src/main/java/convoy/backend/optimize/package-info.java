/** Transformations of the machine-level IR. Each pass is one class, takes a tidy function and leaves one. */
package convoy.backend.optimize;
