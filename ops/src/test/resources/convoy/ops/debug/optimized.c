volatile int input = 3, seen;
int sum, untouched = 11;
static int mode, unread;
static struct { int left, right; } pair;
static const int table[4] = {5, 6, 7, 8};

static inline void note(int value) {
  seen = value; // notes
}

__attribute__((noinline)) static void configure(void) {
  if (input)
    mode = 40;
  unread = input;
  pair.left = input;
  pair.right = input + 1;
}

__attribute__((noinline)) int accumulate(int untouched) {
  for (int i = 0; i < input; i++) {
    sum += table[i & 3] + untouched;
    note(i); // inlines
  }
  return sum;
}

__attribute__((noinline)) void report(void) {
  seen = untouched; // reports
}

int main(void) {
  configure();
  accumulate(input);
  report();
  return *(int *)(long)(mode + pair.left + pair.right + 2); // fails
}
