#include "hashmap.h"
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 16 };

typedef struct {
    char *key; /* NULL in a free slot. */
    size_t length;
    uint32_t hash;
    int32_t value;
} slot;

struct hashmap {
    slot *slots;
    size_t capacity, size; /* The capacity is a power of two. */
};

static uint32_t hash_bytes(const char *bytes, size_t length) {
    uint32_t hash = (uint32_t)length;
    while (length--) hash = ((hash << 7 | hash >> 25) ^ (unsigned char)*bytes++) * 0x6b43a9b5u;
    return hash ^ hash >> 15;
}

static size_t wrap(const hashmap *map, size_t index) { return index & (map->capacity - 1); }

/* The slot that holds the key, or the free one where it belongs. */
static slot *probe(const hashmap *map, const char *key, size_t length, uint32_t hash) {
    for (size_t i = wrap(map, hash);; i = wrap(map, i + 1)) {
        slot *s = &map->slots[i];
        if (!s->key || (s->hash == hash && s->length == length && !memcmp(s->key, key, length))) return s;
    }
}

static slot *locate(const hashmap *map, const char *key) {
    size_t length = strlen(key);
    return probe(map, key, length, hash_bytes(key, length));
}

static int resize(hashmap *map, size_t capacity) {
    hashmap resized = {calloc(capacity, sizeof(slot)), capacity, map->size};
    if (!resized.slots) return -1;
    for (size_t i = 0; i < map->capacity; i++) {
        const slot *s = &map->slots[i];
        if (s->key) *probe(&resized, s->key, s->length, s->hash) = *s;
    }
    free(map->slots);
    *map = resized;
    return 0;
}

hashmap *hashmap_new(void) {
    hashmap *map = calloc(1, sizeof *map);
    if (map && !resize(map, FIRST_CAPACITY)) return map;
    free(map);
    return NULL;
}

void hashmap_free(hashmap *map) {
    for (size_t i = 0; i < map->capacity; i++) free(map->slots[i].key);
    free(map->slots);
    free(map);
}

size_t hashmap_size(const hashmap *map) { return map->size; }

int32_t *hashmap_find(const hashmap *map, const char *key) {
    slot *s = locate(map, key);
    return s->key ? &s->value : NULL;
}

int32_t *hashmap_insert(hashmap *map, const char *key) {
    if (map->size * 4 >= map->capacity * 3 && resize(map, map->capacity * 2)) return NULL;
    size_t length = strlen(key);
    uint32_t hash = hash_bytes(key, length);
    slot *s = probe(map, key, length, hash);
    if (s->key) return &s->value;
    char *copy = malloc(length + 1);
    if (!copy) return NULL;
    *s = (slot){memcpy(copy, key, length + 1), length, hash, 0};
    map->size++;
    return &s->value;
}

int hashmap_remove(hashmap *map, const char *key) {
    slot *s = locate(map, key);
    if (!s->key) return 0;
    free(s->key);
    /* Entries that were pushed past the hole move back, so that no search stops short of them. */
    size_t hole = (size_t)(s - map->slots);
    for (size_t i = wrap(map, hole + 1); map->slots[i].key; i = wrap(map, i + 1)) {
        if (wrap(map, i - map->slots[i].hash) < wrap(map, i - hole)) continue;
        map->slots[hole] = map->slots[i];
        hole = i;
    }
    map->slots[hole].key = NULL;
    map->size--;
    return 1;
}

int hashmap_each(const hashmap *map, hashmap_visitor visit, void *context) {
    for (size_t i = 0; i < map->capacity; i++) {
        const slot *s = &map->slots[i];
        int result = s->key ? visit(context, s->key, s->value) : 0;
        if (result) return result;
    }
    return 0;
}
