/** From C and C++ to unoptimized bitcode, by running Clang. */
package convoy.common.frontend;
