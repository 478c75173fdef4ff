/* What Clang's descriptions of types refer to, and those of the fundamental types, which it leaves to the library. */
#include "type_info.h"

typedef struct {
    table_prefix prefix;
    type_shape shape;
} virtual_table;

extern const type_info type_of_type_info __asm__("_ZTISt9type_info");

#define TABLE(length, kind, shape) \
    const virtual_table kind##_table __asm__("_ZTVN10__cxxabiv1" #length "__" #kind "_type_infoE") = {{0, &type_of_type_info}, shape};

TABLE(17, class, NO_BASES)
TABLE(20, si_class, ONE_PLAIN_BASE)
TABLE(21, vmi_class, ANY_BASES)
TABLE(23, fundamental, NO_BASES)
TABLE(17, array, NO_BASES)
TABLE(20, function, NO_BASES)
TABLE(16, enum, NO_BASES)
TABLE(19, pointer, NO_BASES)
TABLE(29, pointer_to_member, NO_BASES)

const type_info type_of_type_info = {&class_table.shape, "St9type_info"};

typedef struct {
    type_info type;
    unsigned is_to_const;
    const type_info *target;
} pointer_type_info;

/* The argument is the type's mangled name. */
#define FUNDAMENTAL(code)                                                                                         \
    const type_info type_##code __asm__("_ZTI" #code) = {&fundamental_table.shape, #code};                         \
    const pointer_type_info to_##code __asm__("_ZTIP" #code) = {{&pointer_table.shape, "P" #code}, 0, &type_##code}; \
    const pointer_type_info to_const_##code __asm__("_ZTIPK" #code) = {{&pointer_table.shape, "PK" #code}, 1, &type_##code};

FUNDAMENTAL(v) FUNDAMENTAL(Dn) FUNDAMENTAL(b) FUNDAMENTAL(w) FUNDAMENTAL(c) FUNDAMENTAL(a) FUNDAMENTAL(h)
FUNDAMENTAL(s) FUNDAMENTAL(t) FUNDAMENTAL(i) FUNDAMENTAL(j) FUNDAMENTAL(l) FUNDAMENTAL(m) FUNDAMENTAL(x)
FUNDAMENTAL(y) FUNDAMENTAL(f) FUNDAMENTAL(d) FUNDAMENTAL(e) FUNDAMENTAL(Du) FUNDAMENTAL(Ds) FUNDAMENTAL(Di)
FUNDAMENTAL(Dh)
#ifdef __SIZEOF_INT128__
FUNDAMENTAL(n) FUNDAMENTAL(o)
#endif
