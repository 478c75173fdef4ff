/** The machine-level IR: a control-flow graph in SSA form whose values are all one word wide. */
package convoy.backend.mir;
