// Prints the same with any C++20 library.
#include <algorithm>
#include <any>
#include <atomic>
#include <bitset>
#include <charconv>
#include <chrono>
#include <cmath>
#include <complex>
#include <cstdio>
#include <functional>
#include <limits>
#include <memory>
#include <mutex>
#include <optional>
#include <random>
#include <span>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <typeindex>
#include <valarray>
#include <variant>

struct Noisy : std::enable_shared_from_this<Noisy> {
    int id;
    explicit Noisy(int id) : id(id) {}
    virtual ~Noisy() { std::printf("~%d\n", id); }
    int plus(int x) const { return id + x; }
    int minus(int x) const { return id - x; }
    virtual int times(int x) const { return id * x; }
};

struct Failure : std::out_of_range {
    using out_of_range::out_of_range;
};

static void pointers() {
    auto unique = std::make_unique<Noisy>(1);
    std::weak_ptr<Noisy> weak;
    {
        auto shared = std::make_shared<Noisy>(2);
        weak = shared->shared_from_this();
        auto locked = weak.lock();
        std::printf("%ld %d\n", shared.use_count(), locked->id);
        shared = std::move(unique);
    }
    std::printf("%d %d\n", weak.expired(), !weak.lock());
    alignas(16) char buffer[40];
    void *start = buffer + 1;
    std::size_t space = 39;
    std::align(16, 8, start, space);
    std::printf("%d %d\n", (int)space, !std::align(32, 32, start, space));
}

static void functions() {
    Noisy seven(7);
    std::function<int(int)> calls[] = {[&](int x) { return seven.id << x; }, std::bind(&Noisy::plus, &seven, std::placeholders::_1),
        std::bind(&Noisy::minus, &seven, std::placeholders::_1), std::bind(&Noisy::times, &seven, std::placeholders::_1)};
    for (auto &call : calls) std::printf("%d ", call(2));
    static std::once_flag once;
    std::atomic<int> count = 0;
    for (int i = 0; i < 2; i++) std::call_once(once, [&] { count += 5; });
    std::printf("%d\n", count.load());
}

static void values() {
    std::optional<std::string> maybe;
    std::variant<int, std::string> either = maybe.value_or("none");
    std::any anything = 5;
    auto [number, letter] = std::tuple_cat(std::tuple(3), std::tuple('x'));
    int array[] = {4, 5, 6};
    std::printf("%d %d %d %d %c %d\n", std::visit([](auto &held) { return (int)std::is_class_v<std::decay_t<decltype(held)>>; }, either),
        std::any_cast<int>(anything), !std::any_cast<long>(&anything), number, letter, std::span(array).subspan(1).front());
    Failure failure(std::string("a text that is too long for a short string")), copy("other");
    copy = failure;
    const std::exception &general = copy;
    std::printf("%s %d %s %s\n", general.what(), !!dynamic_cast<const std::logic_error *>(&general), typeid(general).name(),
        std::type_index(typeid(const char *)).name());
}

static void numbers() {
    volatile float three = 3;
    std::complex<float> z(three, 4), w = z * z / std::complex<float>(1, 2);
    std::printf("%s %.2f %.2f %.2f %.3f\n", std::to_string(std::abs(z)).c_str(), w.real(), w.imag(), std::stod("2.5e1"), std::sqrt(z).real());
    std::minstd_rand engine;
    engine.discard(9);
    int die = std::uniform_int_distribution<int>(1, 6)(engine);
    char digits[24] = {};
    std::to_chars(digits, digits + 23, std::numeric_limits<long long>::min());
    std::printf("%u %d %s %s %d\n", (unsigned)std::minstd_rand()(), die >= 1 && die <= 6, digits,
        (std::bitset<40>(0x1234) << 25).to_string().c_str(), (int)std::chrono::duration_cast<std::chrono::seconds>(std::chrono::minutes(3)).count());
    std::valarray<int> cells = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    for (int cell : std::valarray<int>(cells[std::gslice(1, {2, 3}, {6, 2})])) std::printf("%d ", cell);
    double reals[] = {2.5, -1, 9, 0};
    std::sort(reals, reals + 4);
    std::printf("%g %g\n", reals[0], reals[3]);
}

static void clocks() {
    using namespace std::chrono;
    auto start = steady_clock::now();
    std::printf("%d ", (int)system_clock::to_time_t(system_clock::from_time_t(90) + minutes(1)));
    std::printf("%d\n", steady_clock::now() > start && system_clock::now().time_since_epoch().count() > 0);
}

int main() {
    pointers();
    functions();
    values();
    numbers();
    clocks();
}
