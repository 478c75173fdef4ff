/* dynamic_cast, by the two rules of [expr.dynamic.cast]. A program is linked whole, so a type has one description. */
#include "type_info.h"
#include <stdbool.h>

typedef struct {
    const type_info *type;
    const char *address;
} subobject;

/* Looks for the subobjects of a type that are or contain `inner`, or for all of them if that is null. */
typedef struct {
    const type_info *wanted;
    const subobject *inner;
    const char *found;
    bool is_ambiguous, is_public;
} search;

static void walk(search *state, subobject at, bool is_public);

/* Whether `inner` lies within `outer`, and whether publicly. */
static search locate(subobject outer, const subobject *inner) {
    search state = {inner->type, inner};
    walk(&state, outer, true);
    return state;
}

static void consider(search *state, subobject at, bool is_public) {
    const subobject *inner = state->inner;
    if (inner && (at.type == inner->type ? at.address != inner->address : !locate(at, inner).found)) return;
    state->is_ambiguous |= state->found && state->found != at.address;
    state->is_public |= is_public;
    state->found = at.address;
}

/* Follows every path, since a virtual base is public if any path to it is. */
static void walk(search *state, subobject at, bool is_public) {
    while (at.type != state->wanted && *at.type->shape == ONE_PLAIN_BASE) at.type = ((const derived_type_info *)at.type)->base;
    if (at.type == state->wanted) {
        consider(state, at, is_public);
    } else if (*at.type->shape == ANY_BASES) {
        const general_type_info *type = (const general_type_info *)at.type;
        for (unsigned i = 0; i < type->count; i++) {
            long flags = type->bases[i].offset_and_flags;
            ptrdiff_t offset = flags >> BASE_OFFSET_SHIFT;
            if (flags & VIRTUAL_BASE) offset = *(const ptrdiff_t *)(*(const char *const *)at.address + offset);
            walk(state, (subobject){type->bases[i].type, at.address + offset}, is_public && flags & PUBLIC_BASE);
        }
    }
}

/* `hint` is the offset of `from` within `to` if it is its only public base of that type and not virtual, else negative. */
void *__dynamic_cast(const char *object, const type_info *from, const type_info *to, ptrdiff_t hint) {
    const table_prefix *prefix = *(const table_prefix *const *)object - 1;
    subobject source = {from, object}, whole = {prefix->type, object + prefix->offset_to_top};
    if (whole.type == to && hint >= 0 && whole.address + hint == object) return (void *)whole.address;

    search down = {to, &source};
    walk(&down, whole, true);
    if (down.found && !down.is_ambiguous && locate((subobject){to, down.found}, &source).is_public) return (void *)down.found;

    search across = {to};
    walk(&across, whole, true);
    return across.is_public && !across.is_ambiguous && locate(whole, &source).is_public ? (void *)across.found : NULL;
}
