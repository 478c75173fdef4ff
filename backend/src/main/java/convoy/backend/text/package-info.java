/** MIR as text, which {@code docs/extending.md} describes, and listings of what the later phases make of it. */
package convoy.backend.text;
