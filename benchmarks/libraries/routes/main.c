/* Finds routes through a town with some closed streets. The searches with and without an estimate must agree. */
#include "routes.h"
#include <stdio.h>
#include <stdlib.h>

enum { SHORTEST_STREET = 10 };

/* Volatile, so that the input and its size are known only at run time. */
static volatile uint32_t seed = 20011;

/* A number from 0 to bound - 1, for bounds up to 65536. */
static unsigned random_below(uint32_t *state, unsigned bound) {
    *state = *state * 0x2c9277b5u + 0x3d4du;
    return (*state >> 16) * bound >> 16;
}

typedef struct {
    int16_t x, y;
} point;

static int32_t blocks_apart(void *context, int from, int to) {
    const point *points = context;
    return SHORTEST_STREET * (abs(points[from].x - points[to].x) + abs(points[from].y - points[to].y));
}

static int add_street(graph *g, int a, int b, uint32_t *state) {
    if (!random_below(state, 6)) return 0;
    uint16_t cost = (uint16_t)(SHORTEST_STREET + random_below(state, 12));
    return graph_connect(g, a, b, cost) || graph_connect(g, b, a, cost);
}

int main(void) {
    uint32_t state = seed;
    int width = 15 + (int)random_below(&state, 3), height = 13 + (int)random_below(&state, 3);
    int corners = width * height, wrong = 0;
    point *points = malloc((size_t)corners * sizeof *points);
    graph g;
    /* One node more than the corners, to which no street leads. */
    if (!points || graph_init(&g, corners + 1)) return 1;
    for (int y = 0, node = 0; y < height; y++) {
        for (int x = 0; x < width; x++, node++) {
            points[node] = (point){(int16_t)x, (int16_t)y};
            if (x && add_street(&g, node, node - 1, &state)) return 1;
            if (y && add_street(&g, node, node - width, &state)) return 1;
        }
    }
    route_stats plain = {0, 0}, guided = {0, 0};
    int32_t total = 0;
    for (unsigned trips = 5 + random_below(&state, 2); trips; trips--) {
        int from = (int)random_below(&state, (unsigned)corners), to = (int)random_below(&state, (unsigned)corners);
        int32_t cost = route_find(&g, from, to, NULL, NULL, &plain);
        wrong += cost != route_find(&g, to, from, blocks_apart, points, &guided);
        if (cost > 0) total += cost;
    }
    printf("%d edges, total cost %d in %d hops\n", g.edge_count, (int)total, plain.hops);
    printf("%d nodes expanded, %d with an estimate, %d wrong\n", plain.expanded, guided.expanded, wrong);
    printf("unreachable: error %d\n", (int)route_find(&g, corners / 2, corners, NULL, NULL, &plain));
    graph_destroy(&g);
    free(points);
    return wrong != 0;
}
