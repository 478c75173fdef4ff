/* A hash table from strings to integers, with linear probing. It keeps copies of its keys. */
#ifndef HASHMAP_H
#define HASHMAP_H
#include <stddef.h>
#include <stdint.h>

typedef struct hashmap hashmap;

/* Returns zero to go on. */
typedef int (*hashmap_visitor)(void *context, const char *key, int32_t value);

hashmap *hashmap_new(void);
void hashmap_free(hashmap *map);
size_t hashmap_size(const hashmap *map);

/* The value's address, good until the next change, or NULL if the key is absent. */
int32_t *hashmap_find(const hashmap *map, const char *key);

/* Likewise, but an absent key is added with the value zero. NULL means that memory ran out. */
int32_t *hashmap_insert(hashmap *map, const char *key);

/* Returns whether the key was there. */
int hashmap_remove(hashmap *map, const char *key);

/* Returns the visitor's first result other than zero. */
int hashmap_each(const hashmap *map, hashmap_visitor visit, void *context);

#endif
