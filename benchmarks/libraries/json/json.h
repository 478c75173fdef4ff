/* An event-driven parser for JSON with integer numbers and one-letter escapes. */
#ifndef JSON_H
#define JSON_H
#include <stddef.h>
#include <stdint.h>

typedef enum { JSON_OK, JSON_SYNTAX, JSON_RANGE, JSON_TOO_DEEP, JSON_STOPPED } json_status;
typedef enum { JSON_OPEN, JSON_CLOSE, JSON_KEY, JSON_STRING, JSON_NUMBER, JSON_LITERAL } json_kind;

typedef struct {
    json_kind kind;
    const char *text; /* The token as it stands in the input. */
    size_t length;
    int32_t number;
} json_event;

/* Returns zero to go on. */
typedef int (*json_handler)(void *context, const json_event *event);

/* Sets *offset to where parsing ended or failed. */
json_status json_parse(const char *text, size_t length, json_handler handler, void *context, size_t *offset);

#endif
