/** A real Kafka broker and ZooKeeper server inside this process, on the loopback address. */
package convoy.ops.embedded;
