/* operator new and operator delete, under their names in the Itanium C++ ABI. */
#include <stdlib.h>

/* How size_t is mangled. */
#if __SIZEOF_SIZE_T__ == 8
#define SIZE "m"
#else
#define SIZE "j"
#endif
#define ALIGNED "St11align_val_t"
#define NOTHROW "RKSt9nothrow_t"

#define OPERATOR(result, name, symbol, parameters) \
    result name parameters __asm__(symbol);        \
    result name parameters

const char nothrow __asm__("_ZSt7nothrow") = 0;

static inline void *or_abort(void *memory) {
    if (!memory) abort();
    return memory;
}

OPERATOR(void *, new_object, "_Znw" SIZE, (size_t size)) { return or_abort(malloc(size)); }
OPERATOR(void *, new_array, "_Zna" SIZE, (size_t size)) { return new_object(size); }
OPERATOR(void *, try_object, "_Znw" SIZE NOTHROW, (size_t size, void *tag)) { return malloc(size); }
OPERATOR(void *, try_array, "_Zna" SIZE NOTHROW, (size_t size, void *tag)) { return malloc(size); }
OPERATOR(void *, new_aligned, "_Znw" SIZE ALIGNED, (size_t size, size_t to)) { return or_abort(aligned_alloc(to, size)); }
OPERATOR(void *, new_aligned_array, "_Zna" SIZE ALIGNED, (size_t size, size_t to)) { return new_aligned(size, to); }
OPERATOR(void *, try_aligned, "_Znw" SIZE ALIGNED NOTHROW, (size_t size, size_t to, void *tag)) { return aligned_alloc(to, size); }
OPERATOR(void *, try_aligned_array, "_Zna" SIZE ALIGNED NOTHROW, (size_t size, size_t to, void *tag)) {
    return aligned_alloc(to, size);
}

/* The other forms call the two basic ones, which a program may replace. */
OPERATOR(void, delete_object, "_ZdlPv", (void *memory)) { free(memory); }
OPERATOR(void, delete_aligned, "_ZdlPv" ALIGNED, (void *memory, size_t to)) { free(memory); }
OPERATOR(void, delete_array, "_ZdaPv", (void *memory)) { delete_object(memory); }
OPERATOR(void, delete_sized, "_ZdlPv" SIZE, (void *memory, size_t size)) { delete_object(memory); }
OPERATOR(void, delete_sized_array, "_ZdaPv" SIZE, (void *memory, size_t size)) { delete_array(memory); }
OPERATOR(void, delete_aligned_array, "_ZdaPv" ALIGNED, (void *memory, size_t to)) { delete_aligned(memory, to); }
OPERATOR(void, delete_both, "_ZdlPv" SIZE ALIGNED, (void *memory, size_t size, size_t to)) { delete_aligned(memory, to); }
OPERATOR(void, delete_both_array, "_ZdaPv" SIZE ALIGNED, (void *memory, size_t size, size_t to)) {
    delete_aligned_array(memory, to);
}
OPERATOR(void, delete_tried, "_ZdlPv" NOTHROW, (void *memory, void *tag)) { delete_object(memory); }
OPERATOR(void, delete_tried_array, "_ZdaPv" NOTHROW, (void *memory, void *tag)) { delete_array(memory); }
