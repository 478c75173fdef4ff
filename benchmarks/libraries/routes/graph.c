#include "routes.h"
#include <stdlib.h>

int graph_init(graph *g, int node_count) {
    if (node_count < 1 || node_count > INT16_MAX) return ROUTE_BAD_NODE;
    *g = (graph){node_count, 0, 0, malloc((size_t)node_count * sizeof(int)), NULL};
    if (!g->first_edge) return ROUTE_NO_MEMORY;
    for (int i = 0; i < node_count; i++) g->first_edge[i] = -1;
    return 0;
}

int graph_connect(graph *g, int from, int to, uint16_t cost) {
    if (from < 0 || from >= g->node_count || to < 0 || to >= g->node_count) return ROUTE_BAD_NODE;
    if (g->edge_count == g->edge_capacity) {
        int capacity = g->edge_capacity ? 2 * g->edge_capacity : 2 * g->node_count;
        edge *edges = realloc(g->edges, (size_t)capacity * sizeof *edges);
        if (!edges) return ROUTE_NO_MEMORY;
        g->edges = edges;
        g->edge_capacity = capacity;
    }
    g->edges[g->edge_count] = (edge){to, g->first_edge[from], cost};
    g->first_edge[from] = g->edge_count++;
    return 0;
}

void graph_destroy(graph *g) {
    free(g->first_edge);
    free(g->edges);
}
