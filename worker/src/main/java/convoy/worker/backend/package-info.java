/** The TTA code generator. {@link convoy.worker.backend.Backend} is its entry, and {@code Passes} its table of contents. */
package convoy.worker.backend;
