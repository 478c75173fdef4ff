/** Turns relocatable objects into a program: drops what is unreachable, lays out memory and fills in addresses. */
package convoy.coordinator.reassemble;
