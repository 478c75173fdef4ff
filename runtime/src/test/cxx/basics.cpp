// Prints the same with any C++11 library. Small, since every test run compiles it.
#include <algorithm>
#include <cstdio>
#include <map>
#include <memory>
#include <string>
#include <vector>

int main() {
    std::vector<int> numbers(40);
    for (int i = 0; i < 40; i++) numbers[i] = i * 17 % 23 - 5;
    std::sort(numbers.begin(), numbers.end());
    std::map<int, std::string> names;
    for (int number : numbers) names[number / 8] += std::to_string(number);
    for (const auto &entry : names) std::puts(("> " + entry.second).c_str());
    auto shared = std::make_shared<int>(1);
    std::weak_ptr<int> weak = shared;
    std::puts(weak.lock() ? "alive" : "gone");
    shared.reset();
    std::puts(weak.lock() ? "alive" : "gone");
}
