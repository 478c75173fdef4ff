/**
 * Checks that scheduled instructions compute what their machine instructions say, by running both on symbols. Timing comes from the
 * machine's description, and nothing from the scheduler's tables.
 */
package convoy.backend.verify;
