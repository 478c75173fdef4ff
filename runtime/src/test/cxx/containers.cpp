// Prints the same with any C++17 library.
#include <algorithm>
#include <array>
#include <cstdio>
#include <deque>
#include <forward_list>
#include <list>
#include <map>
#include <numeric>
#include <queue>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

template <class Range> static void show(const char *name, const Range &range) {
    std::string line = name;
    for (auto value : range) line += " " + std::to_string(value);
    std::puts(line.c_str());
}

static unsigned next() {
    static unsigned state = 1;
    return (state = state * 1664525 + 1013904223) >> 12;
}

int main() {
    const std::string text = "the quick brown fox jumps over the lazy dog and the sesquipedalianistically-minded fox";
    std::vector<std::string> words;
    for (std::size_t at = 0, end; at < text.size(); at = end + 1) {
        end = std::min(text.find(' ', at), text.size());
        words.push_back(text.substr(at, end - at));
    }
    std::map<std::string, int> counts;
    std::unordered_map<std::string, int> hashed;
    for (const std::string &word : words) counts[word]++, hashed[word]++;
    for (const auto &[word, count] : counts) std::printf("%s %d %d\n", ("<" + word + ">").c_str(), count, hashed.at(word));
    std::sort(words.begin(), words.end());
    std::string joined = words.front();
    joined.insert(1, 30, '-').replace(2, 5, words.back()).erase(10, 20);
    std::printf("%s %d\n", joined.c_str(), (int)std::string_view(text).rfind("fox"));

    std::vector<int> numbers(300);
    for (int &number : numbers) number = next() % 200 - 100;
    std::unordered_set<int> distinct(numbers.begin(), numbers.end());
    std::set<int> ordered(numbers.begin(), numbers.end());
    std::sort(numbers.begin(), numbers.end());
    show("sorted", std::array<int, 6>{std::is_sorted(numbers.begin(), numbers.end()), numbers[150], (int)distinct.size(),
        (int)ordered.size(), *ordered.lower_bound(17), std::accumulate(numbers.begin(), numbers.end(), 0)});

    std::deque<int> ends;
    for (int i = 0; i < 1500; i++) i % 2 ? ends.push_back(i) : ends.push_front(i);
    while (ends.size() > 4) ends.pop_front();
    show("deque", ends);
    std::list<int> list{5, 3, 9, 3, 1};
    list.sort();
    list.unique();
    show("list", list);
    std::forward_list<int> forward{1, 2, 3};
    forward.reverse();
    show("forward", forward);
    std::priority_queue<int> queue(list.begin(), list.end());
    queue.pop();
    std::vector<bool> bits(70);
    bits[66] = true;
    std::size_t length;
    show("numbers", std::array<long long, 6>{queue.top(), std::find(bits.begin(), bits.end(), true) - bits.begin(),
        std::stoi(" -42x", &length), (long long)length, std::stoll("-8000000000000000", nullptr, 16), std::stol(std::to_wstring(77))});
}
