/** What clients, coordinators and workers have in common: the cluster's address, its limits, and what it stores. */
package convoy.common.cluster;
