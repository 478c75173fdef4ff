#ifndef _LOCALE_H
#define _LOCALE_H
#include <_convoy.h>
__BEGIN_DECLS

#define LC_ALL 0
#define LC_COLLATE 1
#define LC_CTYPE 2
#define LC_MONETARY 3
#define LC_NUMERIC 4
#define LC_TIME 5

struct lconv {
    char *decimal_point, *thousands_sep, *grouping;
    char *int_curr_symbol, *currency_symbol, *mon_decimal_point, *mon_thousands_sep, *mon_grouping;
    char *positive_sign, *negative_sign;
    char int_frac_digits, frac_digits;
    char p_cs_precedes, p_sep_by_space, p_sign_posn, n_cs_precedes, n_sep_by_space, n_sign_posn;
    char int_p_cs_precedes, int_p_sep_by_space, int_p_sign_posn, int_n_cs_precedes, int_n_sep_by_space, int_n_sign_posn;
};

char *setlocale(int, const char *);
struct lconv *localeconv(void);

__END_DECLS
#endif
