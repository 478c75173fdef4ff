/**
 * How instructions become bits. A {@link convoy.hardware.encoding.BinaryEncoding} is what a BEM file says; an {@link
 * convoy.hardware.encoding.InstructionFormat} is the same with every bit's place worked out, for encoders and decoders.
 */
package convoy.hardware.encoding;
