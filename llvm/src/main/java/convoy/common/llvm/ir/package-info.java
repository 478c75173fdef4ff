/** A read-only copy of an LLVM module in plain Java, with sizes and offsets resolved, so that passes need no LLVM. */
package convoy.common.llvm.ir;
