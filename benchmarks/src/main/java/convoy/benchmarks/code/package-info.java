/** The program behind {@code benchmarks/code}. */
package convoy.benchmarks.code;
