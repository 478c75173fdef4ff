/* The scanf family, from streams. */
#include "stream.h"

typedef struct {
    FILE *stream;
    size_t count;
} source;

enum { END = EOF };

#include "scanner.h"

/* A stream gives back only one character, so a number is gathered for as long as it may still become one. */
typedef struct {
    source *in;
    size_t width, length;
    char text[128];
} token;

static int next(source *in) { return __convoy_peek(in->stream); }

static void advance(source *in) { in->stream->next++, in->count++; }

static size_t count_read(source *in) { return in->count; }

COMPACT static void skip_space(source *in) {
    while (is_space(next(in))) advance(in);
}

COMPACT static int take_text(source *in, size_t width, int letter, const char **format, char *target) {
    const char *set = *format, *end = set;
    if (letter == '[' && !(end = skip_set(format))) return 0;
    size_t start = in->count;
    for (int c; width-- && (c = next(in)) != EOF && !ends_text(c, letter, set, end); advance(in)) {
        if (target) *target++ = c;
    }
    if (in->count == start) return 0;
    if (target && letter != 'c') *target = '\0';
    return 1;
}

/* Characters beyond the room are only counted. */
COMPACT static int keep(token *number) {
    if (number->length < sizeof number->text) number->text[number->length] = next(number->in);
    number->length++;
    advance(number->in);
    return 1;
}

/* Takes the next character if it is this one, or this letter's capital. */
COMPACT static int accept(token *number, int wanted) {
    if (number->length == number->width) return 0;
    int c = next(number->in);
    return (wanted >= 'a' ? c | ' ' : c) == wanted && keep(number);
}

COMPACT static int accept_word(token *number, const char *word) {
    while (*word && accept(number, *word)) word++;
    return !*word;
}

COMPACT static int accept_digits(token *number, unsigned base) {
    size_t start = number->length;
    while (number->length < number->width && digit_value(next(number->in)) < base) keep(number);
    return number->length > start;
}

COMPACT static void accept_sign(token *number) { (void)(accept(number, '-') || accept(number, '+')); }

static inline void gather_real(token *number) {
    size_t start = number->length;
    if (accept_word(number, "inf")) accept_word(number, "inity");
    if (number->length == start) accept_word(number, "nan");
    if (number->length > start) return;
    int digits = accept(number, '0'), base = digits && accept(number, 'x') ? 16 : 10;
    digits |= accept_digits(number, base);
    if (accept(number, '.')) digits |= accept_digits(number, base);
    if (digits && accept(number, base == 16 ? 'p' : 'e')) accept_sign(number), accept_digits(number, 10);
}

static inline void gather_integer(token *number, int letter) {
    int base = base_of(letter);
    if (accept(number, '0')) {
        if ((!base || base == 16) && accept(number, 'x')) base = 16;
        else if ((!base || base == 2) && accept(number, 'b')) base = 2;
        else if (!base) base = 8;
    }
    accept_digits(number, base ? base : 10);
}

COMPACT static int take_number(source *in, size_t width, int letter, int size, void *target) {
    token number;
    number.in = in, number.width = width, number.length = 0;
    accept_sign(&number);
    if (is_float_conversion(letter)) gather_real(&number);
    else gather_integer(&number, letter);
    return number.length <= sizeof number.text && scan_number(&(field){number.text, number.length}, letter, size, target);
}

static int take_field(source *in, size_t width, int letter, const char **format, int size, void *target) {
    return is_text_conversion(letter) ? take_text(in, width, letter, format, target) : take_number(in, width, letter, size, target);
}

COMPACT int vfscanf(FILE *stream, const char *format, va_list arguments) { return scan(&(source){stream}, format, arguments); }

int vscanf(const char *format, va_list arguments) { return vfscanf(stdin, format, arguments); }

int fscanf(FILE *stream, const char *format, ...) { RETURN_WITH_ARGUMENTS(vfscanf, stream, format); }

int scanf(const char *format, ...) { RETURN_WITH_ARGUMENTS(vscanf, format); }
