// Calls through pointers to member functions of many lengths, so that some would lie at odd addresses.
#include <cstdio>

namespace {
struct Counter {
    volatile int count = 0;
    template <int N> void add() {
#pragma GCC unroll 8
        for (int i = 0; i < N; i++) count = count * 3 + i;
    }
    virtual void negate() { count = -count; }
};
}

int main() {
    static void (Counter::*volatile calls[])() = {&Counter::add<0>, &Counter::add<1>, &Counter::add<2>, &Counter::add<3>,
        &Counter::negate, &Counter::add<4>, &Counter::add<5>, &Counter::add<6>};
    Counter counter;
    for (auto call : calls) (counter.*call)();
    char text[] = {char('a' + (counter.count >> 4 & 15)), char('a' + (counter.count & 15)), 0};
    std::puts(text);
}
