// Prints the same with any C++20 library that has to_chars for floating point.
#include <charconv>
#include <cstdio>
#include <string>
#include <system_error>

template <class... Arguments> static void show(int room, Arguments... arguments) {
    char text[400];
    auto [end, error] = std::to_chars(text, text + room, arguments...);
    std::printf("%s ", error == std::errc() ? std::string(text, end).c_str() : "full");
}

int main() {
    using enum std::chars_format;
    for (double value : {0.0, -0.1, 123.456, 1e5, 1234567.0, 0.0001, 0x1p-44, 1e23, -__builtin_inf()}) {
        show(400, value), show(400, float(value)), show(400, value, fixed), show(400, value, scientific);
        show(400, value, general), show(400, value, hex), show(400, value, fixed, 2), show(7, value), show(6, value, hex, 1);
        std::puts("");
    }
    std::error_code code(EDOM, std::system_category());
    std::printf("%s %s %d %d\n", code.category().name(), code.message().c_str(), code == std::errc::argument_out_of_domain,
        code == std::make_error_code(std::errc::argument_out_of_domain));
}
