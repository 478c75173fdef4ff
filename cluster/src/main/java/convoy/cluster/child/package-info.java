/** The two compile steps as the services see them, and child processes that keep a crash in one from spreading. */
package convoy.cluster.child;
