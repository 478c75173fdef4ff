/** The only code that knows Kafka's client. It shows Kafka as numbered logs of bytes, and a queue for each pool. */
package convoy.cluster.kafka;
