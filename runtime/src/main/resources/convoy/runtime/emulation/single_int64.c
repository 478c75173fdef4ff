/* Conversions between single precision and 64-bit integers. */
#define WIDTH 32
#include "float_format.h"

#define INTEGER_MODE di
#define SIGNED i64
#define UNSIGNED u64
#include "float_integers.h"
