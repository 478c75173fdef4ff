/** Draws a machine as SVG. */
package convoy.explore.draw;
