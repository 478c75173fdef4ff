#include "pattern.h"
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef enum { CHARACTERS, LINE_START, LINE_END, OPEN, CLOSE, ACCEPT } step_kind;

typedef struct {
    step_kind kind;
    int group, least, most;
    uint32_t set[8]; /* A bit for each byte that the step takes. */
} step;

struct pattern {
    int groups;
    step steps[];
};

typedef struct {
    const char *start, *end;
    span groups[PATTERN_MAX_GROUPS];
} search;

static void add_range(step *s, unsigned char first, unsigned char last) {
    for (int c = first; c <= last; c++) s->set[c >> 5] |= (uint32_t)1 << (c & 31);
}

static int takes(const step *s, unsigned char c) { return s->set[c >> 5] >> (c & 31) & 1; }

/* Takes the complement, less the newline: no match spans lines by accident. */
static void invert(step *s) {
    add_range(s, '\n', '\n');
    for (int i = 0; i < 8; i++) s->set[i] = ~s->set[i];
}

/* The parsers return where they stopped, or NULL for an error. */
static const char *parse_class(step *s, const char *at) {
    int negated = *at == '^';
    for (at += negated; *at != ']';) {
        if (!*at) return NULL;
        int last = at[1] == '-' && at[2] && at[2] != ']' ? 2 : 0;
        add_range(s, at[0], at[last]);
        at += last + 1;
    }
    if (negated) invert(s);
    return at + 1;
}

static const char *parse_escape(step *s, const char *at) {
    if (!*at) return NULL;
    if (*at == 'd') parse_class(s, "0-9]");
    else if (*at == 'w') parse_class(s, "0-9A-Za-z_]");
    else add_range(s, *at, *at);
    return at + 1;
}

static const char *parse_step(step *s, const char *at) {
    *s = (step){.kind = CHARACTERS, .least = 1, .most = 1};
    char c = *at++;
    switch (c) {
    case '^': s->kind = LINE_START; return at;
    case '$': s->kind = LINE_END; return at;
    case '(': s->kind = OPEN; return at;
    case ')': s->kind = CLOSE; return at;
    case '*': case '+': case '?': return NULL;
    case '.': invert(s); break;
    case '[': at = parse_class(s, at); break;
    case '\\': at = parse_escape(s, at); break;
    default: add_range(s, c, c);
    }
    if (!at || (*at != '*' && *at != '+' && *at != '?')) return at;
    s->least = *at == '+';
    s->most = *at == '?' ? 1 : INT_MAX;
    return at + 1;
}

pattern *pattern_compile(const char *source) {
    pattern *p = malloc(sizeof *p + (strlen(source) + 1) * sizeof(step));
    if (!p) return NULL;
    step *s = p->steps;
    int open = 0;
    for (p->groups = 1; *source; s++) {
        if (!(source = parse_step(s, source))) goto malformed;
        if (s->kind != OPEN && s->kind != CLOSE) continue;
        if (open != (s->kind == CLOSE) || p->groups == PATTERN_MAX_GROUPS) goto malformed;
        s->group = p->groups;
        p->groups += open;
        open = !open;
    }
    s->kind = ACCEPT;
    if (!open) return p;
malformed:
    free(p);
    return NULL;
}

void pattern_free(pattern *p) { free(p); }

/* Returns the end of the match, or NULL. */
static const char *match(search *in, const step *s, const char *at) {
    for (;; s++) {
        switch (s->kind) {
        case ACCEPT: return at;
        case OPEN: in->groups[s->group].start = at; break;
        case CLOSE: in->groups[s->group].end = at; break;
        case LINE_START:
            if (at != in->start && at[-1] != '\n') return NULL;
            break;
        case LINE_END:
            if (at != in->end && *at != '\n') return NULL;
            break;
        case CHARACTERS: {
            int count = 0;
            while (count < s->most && at + count < in->end && takes(s, at[count])) count++;
            if (count < s->least) return NULL;
            for (; count > s->least; count--) {
                const char *end = match(in, s + 1, at + count);
                if (end) return end;
            }
            at += count;
        }
        }
    }
}

int pattern_scan(const pattern *p, const char *text, size_t length, match_handler handler, void *context) {
    search in = {.start = text, .end = text + length};
    int found = 0;
    for (const char *at = text; at < in.end;) {
        const char *end = match(&in, p->steps, at);
        if (end) {
            found++;
            in.groups[0] = (span){at, end};
            if (handler(context, in.groups, p->groups)) break;
        }
        at = end && end > at ? end : at + 1;
    }
    return found;
}
