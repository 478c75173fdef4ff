/* The linker takes this start-up code for a program whose main reads its parameters. They lie on the stack. */
#define FETCH_ARGUMENTS
#include "../libc/host/host.h"
#include "start.c"
