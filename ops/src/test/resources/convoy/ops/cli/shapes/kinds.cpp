#include "shapes.h"

static Announce announce("kinds");

template <int Scale> static std::unique_ptr<Shape> make(int side) { return std::make_unique<Scaled<Scale>>(side); }

static const bool registered = [] {
    makers() = {{"square", make<1>}, {"double", make<2>}, {"cube", make<6>}};
    return true;
}();

int tally_twice(int value) {
    std::printf("kinds sees tickets %d and ", Tally<int>::first_ticket);
    std::printf("%d\n", next_ticket());
    Tally<int>::add(value);
    return Tally<int>::add(value);
}
