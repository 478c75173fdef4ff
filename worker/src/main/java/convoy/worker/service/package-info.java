/** The worker as a service: it takes tasks from its pool's queue, and reports on them until they end. */
package convoy.worker.service;
