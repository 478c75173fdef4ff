// Clang leaves work in this for the link: a coroutine under ThinLTO, and questions about virtual tables.
#include <coroutine>
#include <cstdio>

#define APART __attribute__((noinline))

struct Numbers {
    struct promise_type {
        int last;
        Numbers get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
        std::suspend_always initial_suspend() { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        std::suspend_always yield_value(int value) {
            last = value;
            return {};
        }
        void return_void() {}
        void unhandled_exception() {}
    };
    std::coroutine_handle<promise_type> handle;
};

APART Numbers squares(int count) {
    for (int i = 0; i < count; i++) co_yield i * i;
}

struct One {
    virtual int digit() { return 1; }
};
struct Two : One {
    int digit() override { return 2; }
};
struct Three : One {
    int digit() override { return 3; }
};

APART One *two() { return new Two; }
APART One *three() { return new Three; }

// Its partition sees the table of One, and perhaps no other.
APART One *show(One *given) {
    if (!given) return new One;
    std::printf("%d", given->digit());
    return given;
}

int main() {
    Numbers numbers = squares(5);
    int sum = 0;
    for (numbers.handle.resume(); !numbers.handle.done(); numbers.handle.resume()) sum += numbers.handle.promise().last;
    std::printf("%d ", sum);
    show(show(nullptr));
    show(two());
    show(three());
    std::printf("\n");
}
