/* The heap: first fit from a list of free blocks in address order, where neighbours merge. */
#include "../decimal.h"
#include "../internal.h"
#include <errno.h>
#include <malloc.h>
#include <string.h>
#include <unistd.h>

typedef __UINTPTR_TYPE__ address;

/* The header of a block. Its size is the alignment of all blocks. */
typedef struct block {
    size_t size; /* with the header */
    struct block *next_free;
} block;

/* The linker gives the first address after the data, and the last one of their address space. */
extern char _end[], __memory_last[];

/* In a variable, since code is compiled for addresses no wider than those of the data. */
static char *const volatile last_address = __memory_last;

/* Null unless the program prints or parses floats, which takes a `decimal` on the stack. */
#pragma weak __convoy_decimal_scale

/* The heap stops this many bytes short of the stack, so that the caller can still print why it gives up. */
static inline address stack_reserve(void) { return 256 * sizeof(void *) + (__convoy_decimal_scale ? sizeof(decimal) : 0); }

/* The simulator watches this, to report a stack that grows into the heap. */
char *__heap_end = _end;

static block *free_blocks;

COMPACT void *sbrk(__PTRDIFF_TYPE__ change) {
    volatile char on_stack;
    address start = (address)__heap_end, stack = (address)&on_stack;
    /* A stack that --init-sp put below the data is never in the way; the heap then ends with the address space. */
    int stack_below = stack < (address)_end;
    address limit = stack_below ? (address)last_address : stack, reserve = stack_below ? 0 : stack_reserve();
    if (change >= 0 ? limit < start || limit - start < (address)change + reserve : -(address)change > start - (address)_end) {
        errno = ENOMEM;
        return (void *)-1;
    }
    __heap_end = (char *)(start + change);
    return (void *)start;
}

static inline block *after(block *b) { return (block *)((char *)b + b->size); }

/* The size of a block for a request, or 0 if no address space could hold it. */
static inline size_t block_size(size_t request) {
    return request < __PTRDIFF_MAX__ - 4 * sizeof(block) ? (request + 2 * sizeof(block) - 1) & -sizeof(block) : 0;
}

COMPACT void free(void *memory) {
    if (!memory) return;
    block *freed = (block *)memory - 1, **link = &free_blocks;
    while (*link && after(*link) < freed) link = &(*link)->next_free;
    block *next = *link;
    if (next && after(next) == freed) {
        next->size += freed->size;
        freed = next;
        next = next->next_free;
    }
    if (next == after(freed)) {
        freed->size += next->size;
        next = next->next_free;
    }
    freed->next_free = next;
    *link = freed;
    /* The last block goes back to the space that the heap shares with the stack. */
    if ((char *)after(freed) == __heap_end) {
        *link = NULL;
        __heap_end = (char *)freed;
    }
}

/* Cuts a block that is in use after `size` bytes, and returns the second part. */
static inline block *split(block *whole, size_t size) {
    block *rest = (block *)((char *)whole + size);
    rest->size = whole->size - size;
    whole->size = size;
    return rest;
}

COMPACT void *malloc(size_t request) {
    size_t size = block_size(request);
    if (!size) return errno = ENOMEM, NULL;
    for (block **link = &free_blocks, *found; (found = *link); link = &found->next_free) {
        if (found->size < size) continue;
        *link = found->next_free;
        if (found->size > size) {
            *link = split(found, size);
            (*link)->next_free = found->next_free;
        }
        return found + 1;
    }
    size_t padding = -(address)__heap_end & (sizeof(block) - 1);
    char *start = sbrk(padding + size);
    if (start == (char *)-1) return NULL;
    block *fresh = (block *)(start + padding);
    fresh->size = size;
    return fresh + 1;
}

COMPACT void *calloc(size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total)) total = -1;
    void *memory = malloc(total);
    return memory ? memset(memory, 0, total) : NULL;
}

COMPACT void *realloc(void *memory, size_t request) {
    size_t size = block_size(request);
    if (!memory || !size) return malloc(request);
    block *old = (block *)memory - 1;
    if (size < old->size) free(split(old, size) + 1);
    if (size > old->size && (char *)after(old) == __heap_end && sbrk(size - old->size) != (void *)-1) old->size = size;
    if (size == old->size) return memory;
    void *moved = malloc(request);
    if (moved) {
        memcpy(moved, memory, old->size - sizeof(block));
        free(memory);
    }
    return moved;
}

COMPACT void *aligned_alloc(size_t alignment, size_t request) {
    if (!alignment || alignment & (alignment - 1)) return errno = EINVAL, NULL;
    block *memory = malloc(request + alignment < request ? -1 : request + alignment);
    size_t skipped = -(address)memory & (alignment - 1);
    if (!skipped) return memory;
    block *kept = split(memory - 1, skipped);
    free(memory);
    return kept + 1;
}

void *memalign(size_t alignment, size_t request) { return aligned_alloc(alignment, request); }

int posix_memalign(void **result, size_t alignment, size_t request) {
    if (alignment < sizeof(void *)) return EINVAL;
    void *memory = aligned_alloc(alignment, request);
    if (!memory) return errno;
    *result = memory;
    return 0;
}
