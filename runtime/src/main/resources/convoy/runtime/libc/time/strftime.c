/* Dates as text, in the "C" locale. */
#include "../internal.h"
#include "calendar.h"
#include <time.h>

typedef struct {
    char *text;
    size_t size, length;
} buffer;

static const char DAYS[][10] = {"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};
static const char MONTHS[][10] = {"January", "February", "March",     "April",   "May",      "June",
                                  "July",    "August",   "September", "October", "November", "December"};

COMPACT static void put(buffer *out, int c) {
    if (out->length < out->size) out->text[out->length] = c;
    out->length++;
}

COMPACT static void put_name(buffer *out, const char (*names)[10], unsigned count, unsigned index, int limit) {
    for (const char *name = index < count ? names[index] : "?"; *name && limit--;) put(out, *name++);
}

COMPACT static void put_number(buffer *out, long value, int width, int padding) {
    char digits[3 * sizeof value];
    int count = 0;
    if (value < 0) put(out, '-'), width--;
    unsigned long rest = value < 0 ? -(unsigned long)value : value;
    do digits[count++] = '0' + rest % 10;
    while (rest /= 10);
    while (width-- > count) put(out, padding);
    while (count) put(out, digits[--count]);
}

/* What a conversion abbreviates, if it does. */
static const char *expansion(int letter, const struct tm *date) {
    switch (letter) {
        case 'c': return "%a %b %e %T %Y";
        case 'D': case 'x': return "%m/%d/%y";
        case 'F': return "%Y-%m-%d";
        case 'h': return "%b";
        case 'n': return "\n";
        case 'p': return date->tm_hour < 12 ? "AM" : "PM";
        case 'r': return "%I:%M:%S %p";
        case 'R': return "%H:%M";
        case 't': return "\t";
        case 'T': case 'X': return "%H:%M:%S";
        case 'z': return "+0000";
        case 'Z': return "UTC";
        default: return NULL;
    }
}

COMPACT static void put_field(buffer *out, int letter, const struct tm *date) {
    long year = date->tm_year + 1900L, value;
    int width = 2, since_monday = (date->tm_wday + 6) % 7;
    /* A week of ISO 8601 belongs to the year of its Thursday. */
    long week_year = year, thursday = date->tm_yday - since_monday + 3;
    if (thursday < 0) thursday += days_in(--week_year);
    else if (thursday >= days_in(year)) thursday -= days_in(week_year++);
    switch (letter) {
        case 'a': case 'A': put_name(out, DAYS, 7, date->tm_wday, letter == 'a' ? 3 : -1); return;
        case 'b': case 'B': put_name(out, MONTHS, 12, date->tm_mon, letter == 'b' ? 3 : -1); return;
        case 'C': value = year / 100; break;
        case 'd': case 'e': value = date->tm_mday; break;
        case 'g': value = week_year % 100; break;
        case 'G': value = week_year, width = 1; break;
        case 'H': value = date->tm_hour; break;
        case 'I': value = (date->tm_hour + 11) % 12 + 1; break;
        case 'j': value = date->tm_yday + 1, width = 3; break;
        case 'm': value = date->tm_mon + 1; break;
        case 'M': value = date->tm_min; break;
        case 'S': value = date->tm_sec; break;
        case 'u': value = since_monday + 1, width = 1; break;
        case 'U': value = (date->tm_yday + 7 - date->tm_wday) / 7; break;
        case 'V': value = thursday / 7 + 1; break;
        case 'w': value = date->tm_wday, width = 1; break;
        case 'W': value = (date->tm_yday + 7 - since_monday) / 7; break;
        case 'y': value = year % 100; break;
        case 'Y': value = year, width = 1; break;
        default:
            if (letter != '%') put(out, '%');
            put(out, letter);
            return;
    }
    put_number(out, value, width, letter == 'e' ? ' ' : '0');
}

COMPACT static void put_date(buffer *out, const char *format, const struct tm *date) {
    for (int c; (c = *format++);) {
        if (c != '%' || !*format) {
            put(out, c);
            continue;
        }
        format += (*format == 'E' || *format == 'O') && format[1];
        const char *longer = expansion(c = *format++, date);
        if (longer) put_date(out, longer, date);
        else put_field(out, c, date);
    }
}

size_t strftime(char *text, size_t size, const char *format, const struct tm *date) {
    buffer out = {text, size};
    put_date(&out, format, date);
    put(&out, '\0');
    return out.length <= size ? out.length - 1 : 0;
}

char *asctime(const struct tm *date) {
    static char text[sizeof "Thu Jan  1 00:00:00 1970\n"];
    return date && strftime(text, sizeof text, "%c\n", date) ? text : NULL;
}

char *ctime(const time_t *when) { return asctime(localtime(when)); }
