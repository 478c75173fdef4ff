/* Some releases of libc++ refuse the C header along with their own locales. */
#include "../locale.h"
