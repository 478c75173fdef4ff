/* The linker substitutes this smaller formatter where it can see that all of a program's formats are plain. */
#define FULL 0
#define FORMATTER __convoy_format__plain
#include "formatter.h"
