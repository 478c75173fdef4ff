#include <stdbool.h>
#include <stdio.h>

enum colour { RED = -1, GREEN, BLUE = 7 };
typedef struct node { int key; struct node *next; } node;
struct flags { unsigned low : 3; int middle : 7; unsigned high : 12; enum colour tint : 4; };
struct big { int cells[6]; };
union word { unsigned whole; unsigned char bytes[4]; };

node last = {2, 0}, first = {1, &last};
struct flags flags = {5, -9, 3000, RED};
union word word = {0x01020304};
short grid[2][3] = {{1, 2, 3}, {-4, -5, -6}};
const char *text = "two\n\"words\"";
long long wide = -5000000000;
float single = 0.1f;
double twice = -2.5e100;
long double most = 1.5;
static const int limit = 3;
int x = 1, total;

static int sum(struct big big, int count) {
  int squares[count];
  _Alignas(64) int result = big.cells[5];
  for (int i = 0; i < count; i++) {
    squares[i] = i * i;
    if (i == limit)
      break; // leaves
    result += squares[i]; // adds
  }
  return result; // sums
}

static int factorial(int n) {
  if (n < 2)
    return 1; // bottom
  return n * factorial(n - 1);
}

int main(void) {
  int (*function)(int) = factorial; // starts
  struct big big = {{1, 2, 3, 4, 5, 6}};
  bool done = false;
  char letter = 'a';
  total = x; // outer
  {
    total += x; // before
    int x = 20;
    static int calls = 4;
    total += x + calls; // inner
  }
  total += sum(big, 5); // calls
  total += function(3); // recurses
  flags.low = 1;
  flags.high = 17; // field
  printf("%d\n", total);
  const void *used[] = {&first, &word, grid, &text, &wide, &single, &twice, &most, &letter};
  done = used[0];
  return done + 2; // ends
}
