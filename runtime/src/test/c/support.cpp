#include <cmath>
#include <cstdint>
#include <cstdio>
#include <initializer_list>
#include <new>
#include <utility>

struct Shape {
    virtual ~Shape() {}
    virtual int area() const = 0;
};

struct Square : Shape {
    int side;
    explicit Square(int side) : side(side) { std::printf("+%d ", side); }
    ~Square() override { std::printf("-%d ", side); }
    int area() const override { return side * side; }
};

struct alignas(64) Aligned {
    char byte;
};

static Square global(1);

static int local_area(int side) {
    static Square local(side);
    return local.area();
}

int main() {
    Shape *volatile shape = new Square(3);
    std::printf("%d ", shape->area());
    delete shape;
    delete[] new Square[2]{Square(4), Square(5)};
    for (int side : {2, 6}) std::printf("%d ", local_area(side));
    Aligned *volatile aligned = new Aligned;
    char *volatile none = new (std::nothrow) char[PTRDIFF_MAX - 1];
    int a = reinterpret_cast<std::uintptr_t>(aligned) % 64, b = none == nullptr;
    std::swap(a, b);
    std::printf("%d %d %d ", a, b, static_cast<int>(std::sqrt(49) + std::abs(-1.5f)));
}
