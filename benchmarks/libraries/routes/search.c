#include "routes.h"
#include <stdlib.h>

typedef struct visit {
    int32_t cost, priority;
    int position; /* In the heap, or -1. */
    const struct visit *previous;
} visit;

typedef struct {
    visit **items;
    int size;
} heap;

static void place(heap *h, int position, visit *v) {
    h->items[position] = v;
    v->position = position;
}

/* Adds a visit, or moves it up after its priority fell. */
static void heap_promote(heap *h, visit *v) {
    int at = v->position < 0 ? h->size++ : v->position;
    while (at) {
        int parent = (at - 1) / 2;
        if (h->items[parent]->priority <= v->priority) break;
        place(h, at, h->items[parent]);
        at = parent;
    }
    place(h, at, v);
}

static visit *heap_pop(heap *h) {
    if (!h->size) return NULL;
    visit *best = h->items[0], *last = h->items[--h->size];
    int at = 0;
    for (int child; (child = 2 * at + 1) < h->size; at = child) {
        if (child + 1 < h->size && h->items[child + 1]->priority < h->items[child]->priority) child++;
        if (last->priority <= h->items[child]->priority) break;
        place(h, at, h->items[child]);
    }
    place(h, at, last);
    best->position = -1;
    return best;
}

int32_t route_find(const graph *g, int from, int to, route_estimate estimate, void *context, route_stats *stats) {
    if (from < 0 || from >= g->node_count || to < 0 || to >= g->node_count) return ROUTE_BAD_NODE;
    visit *visits = malloc((size_t)g->node_count * sizeof *visits);
    heap open = {malloc((size_t)g->node_count * sizeof *open.items), 0};
    int32_t result = ROUTE_NO_MEMORY;
    if (!visits || !open.items) goto done;
    for (int i = 0; i < g->node_count; i++) visits[i] = (visit){INT32_MAX, 0, -1, NULL};
    visits[from].cost = 0;
    heap_promote(&open, &visits[from]);
    result = ROUTE_NONE;
    for (const visit *v; (v = heap_pop(&open)); stats->expanded++) {
        if (v == &visits[to]) {
            result = v->cost;
            while ((v = v->previous)) stats->hops++;
            break;
        }
        for (int i = g->first_edge[v - visits]; i >= 0; i = g->edges[i].next) {
            const edge *e = &g->edges[i];
            visit *next = &visits[e->target];
            if (v->cost + e->cost >= next->cost) continue;
            next->cost = v->cost + e->cost;
            next->priority = next->cost + (estimate ? estimate(context, e->target, to) : 0);
            next->previous = v;
            heap_promote(&open, next);
        }
    }
done:
    free(open.items);
    free(visits);
    return result;
}
