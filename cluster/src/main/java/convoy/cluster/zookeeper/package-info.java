/** The only code that knows Curator: who leads each shard, and which workers are alive. */
package convoy.cluster.zookeeper;
