/* long double is the same format as double in every type model. */
typedef long double alias;
#define ALIAS(name) name##l
#include "aliases.h"
