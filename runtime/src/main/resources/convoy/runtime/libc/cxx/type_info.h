/* The descriptions of types that Clang emits, as section 2.9.5 of the Itanium C++ ABI lays them out. */
#pragma once
#include <stddef.h>

/* What the virtual table of a description holds in place of functions, since nothing ever destroys one. */
typedef enum { NO_BASES, ONE_PLAIN_BASE, ANY_BASES } type_shape;

typedef struct {
    const type_shape *shape;
    const char *name;
} type_info;

/* For ONE_PLAIN_BASE: it is public, not virtual, and at offset 0. */
typedef struct {
    type_info type;
    const type_info *base;
} derived_type_info;

enum { VIRTUAL_BASE = 1, PUBLIC_BASE = 2, BASE_OFFSET_SHIFT = 8 };

/* For ANY_BASES. A virtual base's offset is the place in the object's virtual table that holds the true offset. */
typedef struct {
    type_info type;
    unsigned flags, count;
    struct {
        const type_info *type;
        long offset_and_flags;
    } bases[];
} general_type_info;

/* What lies just before the address to which an object's virtual pointer points. */
typedef struct {
    ptrdiff_t offset_to_top;
    const type_info *type;
} table_prefix;
