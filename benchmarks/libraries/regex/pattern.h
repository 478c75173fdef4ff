/* Backtracking regular expressions: literals, . [a-z] [^a-z] \d \w, the repeats * + ?, ^ $ and plain groups. */
#ifndef PATTERN_H
#define PATTERN_H
#include <stddef.h>

enum { PATTERN_MAX_GROUPS = 4 };

typedef struct pattern pattern;

typedef struct {
    const char *start, *end;
} span;

/* Group 0 is the whole match. Returns zero to go on. */
typedef int (*match_handler)(void *context, const span *groups, int count);

/* Returns NULL if the source is malformed or memory ran out. Groups neither nest nor repeat. */
pattern *pattern_compile(const char *source);
void pattern_free(pattern *p);

/* Reports matches that do not overlap, from left to right, and returns their number. */
int pattern_scan(const pattern *p, const char *text, size_t length, match_handler handler, void *context);

#endif
