/** What services need around Kafka, ZooKeeper and their child processes. */
package convoy.cluster;
