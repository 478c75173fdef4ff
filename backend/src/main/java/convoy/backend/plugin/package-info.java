/** Everything that code generation derives from a machine alone, as dense tables, and what it finds wrong with it. */
package convoy.backend.plugin;
