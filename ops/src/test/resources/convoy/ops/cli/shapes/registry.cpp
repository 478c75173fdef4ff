#include "shapes.h"

static Announce announce("registry");
static Announce early __attribute__((init_priority(101)))("early");

std::map<std::string, Maker> &makers() {
    static std::map<std::string, Maker> all;
    return all;
}

int total_area(const std::vector<std::string> &names, int side) {
    Announce guard("guard");
    int total = 0;
    for (const std::string &name : names) total += makers().at(name)(side)->area();
    return total;
}
