/* Conversions between single precision and 32-bit integers. */
#define WIDTH 32
#include "float_format.h"

#define INTEGER_MODE si
#define SIGNED i32
#define UNSIGNED u32
#include "float_integers.h"
