#pragma once
#include <cstdio>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

// One counter for the whole program, however many files and partitions inline this.
inline int next_ticket() {
    static int ticket = 100;
    return ticket++;
}

template <class T> struct Tally {
    static int first_ticket;
    static thread_local T sum;
    static T add(T value) { return sum += value; }
};
template <class T> int Tally<T>::first_ticket = next_ticket();
template <class T> thread_local T Tally<T>::sum = T();

struct Announce {
    const char *name;
    explicit Announce(const char *name) : name(name) { std::printf("construct %s\n", name); }
    ~Announce() { std::printf("destroy %s\n", name); }
};

struct BadShape : std::runtime_error {
    int side;
    explicit BadShape(int side) : std::runtime_error("bad side"), side(side) {}
};

struct Shape {
    virtual ~Shape() = default;
    virtual int area() const = 0;
};

template <int Scale> struct Scaled : Shape {
    int side;
    explicit Scaled(int side) : side(side) {
        if (side < 0) throw BadShape(side);
    }
    int area() const override { return Scale * side * side; }
};

using Maker = std::unique_ptr<Shape> (*)(int);
std::map<std::string, Maker> &makers();
int total_area(const std::vector<std::string> &names, int side);
int tally_twice(int value);
