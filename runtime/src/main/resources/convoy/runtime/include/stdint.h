#ifndef _STDINT_H
#define _STDINT_H
#include_next <stdint.h>

/* With oacc's types no integer has 64 bits, yet its programs may use these names. They compile, with a warning. */
#ifndef __INT64_TYPE__
#define __ONLY_32_BITS __attribute__((__deprecated__("it has only 32 bits; --abi=c99 gives it 64")))
typedef long long int64_t __ONLY_32_BITS, int_least64_t __ONLY_32_BITS, int_fast64_t __ONLY_32_BITS;
typedef unsigned long long uint64_t __ONLY_32_BITS, uint_least64_t __ONLY_32_BITS, uint_fast64_t __ONLY_32_BITS;
#define INT64_C(value) value##LL
#define UINT64_C(value) value##ULL
#endif

#endif
