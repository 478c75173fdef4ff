/* Blocks outside the default address space, where the library cannot reach. */
#include "check.h"

#define FAR __attribute__((address_space(1)))

struct block { int words[3000]; };

static FAR struct block far;
static FAR char text[] = "0123456789abcdefghijklmnopqrstuvwxyz";
static struct block near;
static volatile int zero;

int main(void) {
    for (int i = 0; i < 3000 + zero; i++) near.words[i] = i;
    far = near;
    CHECK(far.words[zero] == 0 && far.words[2999 + zero] == 2999);
    far.words[1234 + zero] = -1;
    near = far;
    CHECK(near.words[1234 + zero] == -1 && near.words[2999 + zero] == 2999);

    /* LLVM turns these loops into fills and moves. */
    int count = 30 + zero;
    for (int i = 0; i < count; i++) far.words[i + 1] = -1;
    CHECK(far.words[zero] == 0 && far.words[30 + zero] == -1 && far.words[31 + zero] == 31);
    for (int i = count; i > 0; i--) text[i] = text[i - 1];
    CHECK(text[1 + zero] == '0' && text[30 + zero] == 't' && text[31 + zero] == 'v');
    for (int i = 0; i < count; i++) text[i] = text[i + 2];
    CHECK(text[zero] == '1' && text[29 + zero] == 'v');
    count = zero;
    for (int i = 0; i < count; i++) text[i] = 0;
    CHECK(text[zero] == '1');

    int word;
    _TCEAS_LD32("far", (unsigned)&far.words[40], word);
    CHECK(word == 40);
    _TCEAS_ST32("#1", (unsigned)&far.words[40], 7);
    _OAAS_LD32("#1", (unsigned)&far.words[40], word);
    CHECK(word == 7 && near.words[40 + zero] == 40);
    DONE();
}
