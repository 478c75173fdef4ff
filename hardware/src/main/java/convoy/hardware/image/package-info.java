/** Memory images of a program, in the formats of OpenASIP's {@code generatebits}. */
package convoy.hardware.image;
