/** Writes a sweep's results: as CSV, as a page and as a summary. */
package convoy.explore.report;
