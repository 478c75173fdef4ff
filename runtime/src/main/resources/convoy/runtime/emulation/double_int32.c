/* Conversions between double precision and 32-bit integers. */
#define WIDTH 64
#include "float_format.h"

#define INTEGER_MODE si
#define SIGNED i32
#define UNSIGNED u32
#include "float_integers.h"
