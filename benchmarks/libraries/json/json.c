#include "json.h"
#include <string.h>

enum { MAX_DEPTH = 16, END = -1 };

typedef struct {
    const char *at, *end;
    json_handler handler;
    void *context;
} parser;

static json_status parse_value(parser *p, int depth);

static int peek(const parser *p) { return p->at < p->end ? (unsigned char)*p->at : END; }

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static int skip_space(parser *p) {
    int c;
    while ((c = peek(p)) == ' ' || c == '\n' || c == '\t' || c == '\r') p->at++;
    return c;
}

static int take(parser *p, int c) {
    if (skip_space(p) != c) return 0;
    p->at++;
    return 1;
}

static json_status emit(parser *p, json_kind kind, const char *start, int32_t number) {
    json_event event = {kind, start, (size_t)(p->at - start), number};
    return p->handler(p->context, &event) ? JSON_STOPPED : JSON_OK;
}

static json_status parse_string(parser *p, json_kind kind) {
    if (!take(p, '"')) return JSON_SYNTAX;
    const char *start = p->at - 1;
    for (int c; (c = peek(p)) >= ' ';) {
        p->at++;
        if (c == '"') return emit(p, kind, start, 0);
        if (c != '\\') continue;
        if (peek(p) < ' ' || !strchr("\"\\/bfnrt", peek(p))) break;
        p->at++;
    }
    return JSON_SYNTAX;
}

static json_status parse_number(parser *p) {
    const char *start = p->at;
    int negative = take(p, '-');
    int32_t value = 0;
    if (!is_digit(peek(p))) return JSON_SYNTAX;
    for (; is_digit(peek(p)); p->at++) {
        int digit = *p->at - '0';
        if (value > INT32_MAX / 10 || value * 10 > INT32_MAX - digit) return JSON_RANGE;
        value = value * 10 + digit;
    }
    return emit(p, JSON_NUMBER, start, negative ? -value : value);
}

static json_status parse_literal(parser *p, const char *word) {
    size_t length = strlen(word);
    if ((size_t)(p->end - p->at) < length || memcmp(p->at, word, length)) return JSON_SYNTAX;
    p->at += length;
    return emit(p, JSON_LITERAL, p->at - length, 0);
}

/* An array or an object, according to its closing bracket. */
static json_status parse_members(parser *p, int closer, int depth) {
    if (depth == MAX_DEPTH) return JSON_TOO_DEEP;
    const char *opener = p->at++;
    json_status status = emit(p, JSON_OPEN, opener, 0);
    if (status) return status;
    for (int first = 1; !take(p, closer); first = 0) {
        if (!first && !take(p, ',')) return JSON_SYNTAX;
        if (closer == '}') {
            if ((status = parse_string(p, JSON_KEY))) return status;
            if (!take(p, ':')) return JSON_SYNTAX;
        }
        if ((status = parse_value(p, depth + 1))) return status;
    }
    return emit(p, JSON_CLOSE, p->at - 1, 0);
}

static json_status parse_value(parser *p, int depth) {
    switch (skip_space(p)) {
    case '{': return parse_members(p, '}', depth);
    case '[': return parse_members(p, ']', depth);
    case '"': return parse_string(p, JSON_STRING);
    case 't': return parse_literal(p, "true");
    case 'f': return parse_literal(p, "false");
    case 'n': return parse_literal(p, "null");
    default: return parse_number(p);
    }
}

json_status json_parse(const char *text, size_t length, json_handler handler, void *context, size_t *offset) {
    parser p = {text, text + length, handler, context};
    json_status status = parse_value(&p, 0);
    if (!status && skip_space(&p) != END) status = JSON_SYNTAX;
    *offset = (size_t)(p.at - text);
    return status;
}
