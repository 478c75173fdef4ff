#include "shapes.h"

static Announce announce("main");

int main() {
    std::printf("area %d\n", total_area({"square", "cube", "double"}, 3));
    try {
        total_area({"cube"}, -4);
    } catch (const BadShape &bad) {
        std::printf("%s %d\n", bad.what(), bad.side);
    }
    try {
        total_area({"circle"}, 1);
    } catch (const std::out_of_range &) {
        std::puts("no circle");
    }
    std::printf("a double is a double: %d\n", dynamic_cast<Scaled<2> *>(makers()["double"](1).get()) != nullptr);
    Tally<int>::add(5);
    std::printf("tally %d\n", tally_twice(10));
    std::printf("main sees tickets %d and ", Tally<int>::first_ticket);
    std::printf("%d\n", next_ticket());
}
