#include <stdio.h>

struct link {
  struct link *next;
  int sample;
};

static const short taps[4] = {3, -1, 4, 2};
int calls_of_report;

static __attribute__((noinline)) int clamp(int value) { return value > 100 ? 100 : value; }

static __attribute__((noinline)) int fir(const int *samples, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) {
    sum += taps[i % 4] * samples[i];
  }
  return clamp(sum);
}

void report(const struct link *chain) {
  for (calls_of_report++; chain; chain = chain->next) {
    printf("%d\n", chain->sample);
  }
}

int main(void) {
  static volatile int count = 6;
  int samples[6] = {1, 2, 3, 4, 5, 6};
  struct link last = {0, fir(samples, count)};
  struct link first = {&last, fir(samples, 2)};
  report(&first);
  return 0;
}
