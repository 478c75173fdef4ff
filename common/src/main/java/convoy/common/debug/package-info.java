/** What a debugger knows of a program: types, scopes, variables, frames and the places to stop at. */
package convoy.common.debug;
