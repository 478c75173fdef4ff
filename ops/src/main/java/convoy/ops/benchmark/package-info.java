/** The program behind {@code benchmarks/code}. */
package convoy.ops.benchmark;
