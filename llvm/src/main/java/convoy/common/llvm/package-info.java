/** Everything that touches LLVM's native libraries and programs. No other package may use {@code org.bytedeco}. */
package convoy.common.llvm;
