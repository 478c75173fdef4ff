/** The TTA code generator. {@link convoy.backend.Backend} is its entry, and {@code Passes} its table of contents. */
package convoy.backend;
