/** The C runtime as the compiler sees it: headers to compile against and an archive of bitcode to link. */
package convoy.coordinator.library;
