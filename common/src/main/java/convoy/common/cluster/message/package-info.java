/** The records that travel through Kafka and ZooKeeper. */
package convoy.common.cluster.message;
