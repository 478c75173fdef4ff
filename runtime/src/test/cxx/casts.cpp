// Casts every subobject of some awkward hierarchies to every class. Needs no library header.
#include <cstdio>

struct A { virtual ~A() {} void *a; };
struct B : virtual A { void *b; };
struct C : virtual A { void *c; };
struct D : B, C { D(); };
struct E : A { void *e; };
struct F : A { void *f; };
struct G { virtual ~G() {} };
struct Repeated : E, F, G {};
struct Hidden : private E, G { A *inner() { return this; } };
struct Secret : private virtual A {};
struct HalfOpen : Secret, C, G {};
struct Left : B {};
struct Right : B {};
struct Twice : Left, Right, G {};
struct Deep : G, D {};

template <class To, class From> static char cast(From *from) {
    if constexpr (__is_base_of(To, From)) {
        return '=';
    } else {
        To *to = dynamic_cast<To *>(from);
        return to ? 'a' + (reinterpret_cast<char *>(to) - static_cast<char *>(dynamic_cast<void *>(from))) / sizeof(void *) : '.';
    }
}

template <class... To, class From> static void row(From *from) { (std::putchar(cast<To>(from)), ...); }

template <class From> __attribute__((noinline)) static void show(From *given) {
    From *volatile from = given;
    row<A, B, C, D, E, F, G, Repeated, Hidden, Secret, HalfOpen, Left, Right, Twice, Deep>(from);
    std::putchar('\n');
}

// While it is being constructed, the object is a D and nothing more.
D::D() { show<A>(this); }

int main() {
    Deep deep;
    Repeated repeated;
    Hidden hidden;
    HalfOpen half;
    Twice twice;
    show<A>(&deep), show<C>(&deep), show<G>(&deep);
    show<A>(static_cast<E *>(&repeated)), show<A>(static_cast<F *>(&repeated)), show<G>(&repeated);
    show<A>(hidden.inner()), show<G>(&hidden);
    show<A>(static_cast<C *>(&half)), show<G>(&half);
    show<A>(&twice), show<B>(static_cast<Right *>(&twice)), show<G>(&twice);
}
