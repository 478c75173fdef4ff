#ifndef _LWPR_H
#define _LWPR_H
#include <_convoy.h>
__BEGIN_DECLS

/* Printing that is smaller than printf. None of the functions adds a newline. */
void lwpr_print_str(const char *);
void lwpr_print_int(int);
void lwpr_print_hex(int);
#define lwpr_newline() lwpr_print_str("\n")

__END_DECLS
#endif
