// The part of a Verilator model that is the same for all machines: Verilator's library, the memories, and the
// comparison with the simulator. Comparison.java writes the records that this reads from standard input.
#include <csignal>

#include "verilated.cpp"
#include "verilated_dpi.cpp"
#include "verilated_threads.cpp"

void run_model(int argc, char** argv);

namespace {

enum Record { CODE, START, STORE, CYCLE, PRINT, END };

const int PAGE_BITS = 14;
const int64_t NOTHING = -1;

struct Store {
  uint64_t due;
  unsigned space;
  uint32_t address;
  uint32_t value;
};

const char* report_file;

std::vector<uint64_t> code_words;
std::vector<uint8_t> code_exits;
const uint64_t* code;
const uint8_t* exits;
uint64_t length;
uint64_t words_per_instruction;

uint32_t*** page_tables;
unsigned spaces;
std::vector<Store> stores;
bool stores_wait;

uint64_t buses;
uint64_t* expected;
uint64_t cycle;
uint64_t address;
bool exited;
uint32_t stall_state;

std::deque<int64_t> printed;
bool has_printed;

[[noreturn]] void report(const char* kind, uint64_t when, uint64_t bus, uint64_t wanted, uint64_t actual) {
  FILE* file = fopen(report_file, "w");
  if (file) {
    fprintf(file, "%s %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", kind, when, address, bus, wanted, actual);
    fclose(file);
  }
  exit(0);
}

// Input that ends without an END record is from a run that failed or was cut short.
uint64_t next_word() {
  static uint64_t buffer[8192];
  static size_t position, count;
  if (position == count) {
    position = 0;
    count = fread(buffer, sizeof *buffer, sizeof buffer / sizeof *buffer, stdin);
    if (count == 0) report("agreed", cycle, 0, 0, 0);
  }
  return buffer[position++];
}

uint32_t& unit(unsigned space, uint32_t at) {
  for (; spaces <= space; spaces++) {
    page_tables = static_cast<uint32_t***>(realloc(page_tables, (spaces + 1) * sizeof *page_tables));
    page_tables[spaces] = static_cast<uint32_t**>(calloc(1 << (32 - PAGE_BITS), sizeof(uint32_t*)));
  }
  uint32_t*& page = page_tables[space][at >> PAGE_BITS];
  if (!page) page = static_cast<uint32_t*>(calloc(1 << PAGE_BITS, sizeof(uint32_t)));
  return page[at & ((1 << PAGE_BITS) - 1)];
}

void make_due_stores() {
  std::vector<Store> later;
  for (const Store& store : stores) {
    if (store.due <= cycle) {
      unit(store.space, store.address) = store.value;
    } else {
      later.push_back(store);
    }
  }
  stores.swap(later);
  stores_wait = !stores.empty();
}

// Two units that print in one cycle do so in no particular order.
void check_print(int64_t value) {
  auto found = std::find(printed.begin(), printed.end(), value);
  if (found == printed.end()) report("output", cycle - 1, 0, value, has_printed ? printed.front() : NOTHING);
  printed.erase(found);
  has_printed = !printed.empty();
}

// Reads up to the record of the next cycle, or of the end.
uint64_t next_cycle() {
  for (;;) {
    uint64_t record = next_word();
    uint64_t number = record >> 8;
    if ((record & 0xFF) == STORE) {
      uint64_t word = next_word();
      stores.push_back({cycle + (number & 1), unsigned(number >> 1), uint32_t(word >> 32), uint32_t(word)});
      stores_wait = true;
    } else if ((record & 0xFF) == PRINT) {
      check_print(number);
    } else {
      if (has_printed) report("output", cycle - 1, 0, NOTHING, printed.front());
      return record;
    }
  }
}

}  // namespace

extern "C" {

// Past the program's end there is rubbish, which the core fetches but must not execute.
long long tta_code(int line, int word) {
  return uint32_t(line) < length ? code[line * words_per_instruction + word] : 0x5555555555555555;
}

int tta_load(int space, int at) { return unit(space, at); }

void tta_store(int space, int at, int value) { unit(space, at) = value; }

void tta_begin_cycle(int pc) {
  uint64_t record = next_cycle();
  bool finished = exited || uint32_t(pc) == length;
  if ((record & 0xFF) == END) report(finished ? "agreed" : "running", cycle, 0, 0, 0);
  address = record >> 8;
  if (finished) report("ended", cycle, 0, 0, 0);
  if (uint32_t(pc) != address) report("address", cycle, 0, address, uint32_t(pc));
  for (uint64_t bus = 0; bus < buses; bus++) expected[bus] = next_word();
  if (stores_wait) make_due_stores();
  exited = exits[address];
  cycle++;
}

void tta_bus(int bus, long long value) {
  if (uint64_t(value) != expected[bus]) report("bus", cycle - 1, bus, expected[bus], value);
}

void tta_print(int value) {
  printed.push_back(value);
  has_printed = true;
}

// One cycle in four, by a xorshift generator, which stays at 0 if that is its seed.
int tta_stall() {
  stall_state ^= stall_state << 13;
  stall_state ^= stall_state >> 17;
  stall_state ^= stall_state << 5;
  return (stall_state & 0x300) == 0x300;
}
}

int main(int argc, char** argv) {
  // Ctrl-C stops the simulator, which ends this input.
  signal(SIGINT, SIG_IGN);
  report_file = argv[1];
  uint64_t record;
  while (((record = next_word()) & 0xFF) == CODE) {
    words_per_instruction = record >> 9;
    code_exits.push_back(record >> 8 & 1);
    for (uint64_t i = 0; i < words_per_instruction; i++) code_words.push_back(next_word());
  }
  code = code_words.data();
  exits = code_exits.data();
  length = code_exits.size();
  stall_state = record >> 8;
  buses = next_word();
  expected = new uint64_t[buses];
  run_model(argc, argv);
}
