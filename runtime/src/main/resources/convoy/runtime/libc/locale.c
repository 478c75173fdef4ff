/* There is only the "C" locale. */
#include <limits.h>
#include <locale.h>
#include <string.h>

char *setlocale(int category, const char *name) {
    return !name || !*name || !strcmp(name, "C") || !strcmp(name, "POSIX") ? "C" : NULL;
}

struct lconv *localeconv(void) {
    enum { UNSET = CHAR_MAX };
    static struct lconv conventions = {".", "", "", "", "", "", "", "", "", "", UNSET, UNSET, UNSET, UNSET,
                                       UNSET, UNSET, UNSET, UNSET, UNSET, UNSET, UNSET, UNSET, UNSET, UNSET};
    return &conventions;
}
