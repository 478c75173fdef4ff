/** Tests that compile whole programs with the backend, and run them in the simulator. */
package convoy.backend.execution;
