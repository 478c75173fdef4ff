/**
 * Checks that scheduled instructions compute what their steps say, by running both on symbols. Timing comes from the
 * machine's description, and nothing from the scheduler's tables.
 */
package convoy.worker.backend.verify;
