/** The coordinator as a service: it leads shards, queues their jobs, and sees every task through to a result. */
package convoy.coordinator.service;
