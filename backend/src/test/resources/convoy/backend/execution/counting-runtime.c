/* An Objective-C runtime that only counts, and prints a letter for each call. */
#include <stdio.h>

typedef struct object {
  int count;
} *id;

static struct object object;
/* An autoreleased result that the caller may still take over. Any other call sends it to the pool. */
static id offered;
static int pooled;

static void trace(char letter) {
  pooled += offered != 0;
  offered = 0;
  putchar(letter);
}

static int takes_over(id value, char letter) {
  int taken = value && offered == value;
  offered = taken ? 0 : offered;
  trace(letter);
  return taken;
}

id objc_retain(id value) {
  trace('+');
  value->count++;
  return value;
}

void objc_release(id value) {
  trace('-');
  value->count--;
}

id objc_autoreleaseReturnValue(id value) {
  trace('a');
  return offered = value;
}

id objc_retainAutoreleaseReturnValue(id value) {
  trace('A');
  value->count++;
  return offered = value;
}

id objc_retainAutoreleasedReturnValue(id value) {
  value->count += !takes_over(value, 'R');
  return value;
}

id objc_unsafeClaimAutoreleasedReturnValue(id value) {
  value->count -= takes_over(value, 'C');
  return value;
}

void objc_storeStrong(id *place, id value) {
  trace('S');
  value->count++;
  (*place)->count--;
  *place = value;
}

id create(void) {
  trace('n');
  object.count++;
  return &object;
}

void use(id value) { trace(value->count > 0 ? 'u' : '!'); }

static void report(const char *name) {
  trace(' ');
  printf("%s: %d live, %d pooled\n", name, object.count, pooled);
  object.count = pooled = 0;
}

id returned(void);
void retained(void), claimed(void), joined(int made, id other), fused(void), inlined(void), recursive(int depth);

int main(void) {
  retained();
  report("retained");
  claimed();
  report("claimed");
  objc_release(returned());
  report("returned");
  joined(1, 0);
  report("normal edge");
  joined(0, create());
  report("other edge");
  fused();
  report("fused");
  recursive(2);
  report("recursive");
  inlined();
  report("inlined");
  return 0;
}
