/* Cheapest routes in a directed graph, by A* search with a binary heap. */
#ifndef ROUTES_H
#define ROUTES_H
#include <stdint.h>

enum { ROUTE_NONE = -1, ROUTE_BAD_NODE = -2, ROUTE_NO_MEMORY = -3 };

typedef struct {
    int target, next; /* The next edge from the same node, or -1. */
    int32_t cost;
} edge;

typedef struct {
    int node_count, edge_count, edge_capacity;
    int *first_edge;
    edge *edges;
} graph;

/* A lower bound on the cost between two nodes. */
typedef int32_t (*route_estimate)(void *context, int from, int to);

typedef struct {
    int hops, expanded;
} route_stats;

int graph_init(graph *g, int node_count);
int graph_connect(graph *g, int from, int to, uint16_t cost);
void graph_destroy(graph *g);

/* Returns the cost, or a negative error. Without an estimate this is Dijkstra's search. */
int32_t route_find(const graph *g, int from, int to, route_estimate estimate, void *context, route_stats *stats);

#endif
