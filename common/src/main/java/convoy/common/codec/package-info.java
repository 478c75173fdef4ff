/** Turns records into versioned bytes and back, for caches and for Kafka. */
package convoy.common.codec;
