/* Each branch goes its ways a number of times that no other does. */
volatile int sink, rounds = 100, length = 37;
int data[64];

__attribute__((noinline)) void choose(int i) {
    if (i < 30) {
        sink = 1;
        sink = i;
    }
}

__attribute__((noinline)) void dispatch(int i) {
    switch (i) {
    case 0: sink = 5; break;
    case 1: sink = 6; sink = 0; break;
    case 2: sink += 7; break;
    case 3: sink ^= 8; break;
    case 4: sink |= 9; break;
    default: sink &= 10;
    }
}

__attribute__((noinline)) int sum(const int *values, int count) {
    int total = 0;
    do
        total += *values++;
    while (--count);
    return total;
}

__attribute__((noinline)) void walk(int depth) {
    if (depth == 0)
        return;
    walk(depth - 1);
    walk(depth - 1);
    sink = depth;
}

__attribute__((noinline)) int find(int wanted) {
    for (int i = 0; i < 64; i++)
        if (data[i] == wanted)
            return i;
    return -1;
}

int main(void) {
    walk(length - 33);
    for (int i = 0; i < rounds; i++) {
        choose(i);
        dispatch((i > 0) + (i > 2) + (i > 6) + (i > 14) + (i > 30));
        data[i & 63] = sum(data, length) & 15;
    }
    sink = find(rounds);
    return 0;
}
