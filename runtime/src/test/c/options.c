/* getopt and getopt_long. It passes with glibc too. */
#include "check.h"
#include <getopt.h>
#include <string.h>

static int flag;
static const struct option options[] = {
    {"level", required_argument, NULL, 'l'}, {"lever", no_argument, &flag, 9}, {"tint", optional_argument, NULL, 't'}, {0}};

/* Whether the words give these answers, each with its value, and then these operands. */
static int reads(const char *letters, const char *line, const char *expected) {
    char text[80], got[80] = "", *words[20] = {"program"};
    int count = 1;
    for (char *word = strtok(strcpy(text, line), " "); word; word = strtok(NULL, " ")) words[count++] = word;
    optind = opterr = 0;
    for (int answer; (answer = getopt_long(count, words, letters, options, NULL)) != -1;) {
        strcat(got, (char[]){answer < 2 ? '0' + answer : answer, '\0'});
        if (optarg) strcat(strcat(strcat(got, "("), optarg), ")");
    }
    while (optind < count) strcat(strcat(got, " "), words[optind++]);
    return !strcmp(got, expected);
}

int main(void) {
    CHECK(reads("abw:o::", "in -ab -w 8 - -aw9 out -o -o3 -- -a", "abw(8)aw(9)oo(3) in - out -a"));
    CHECK(reads("+a", "-a in -a", "a in -a") && reads("-a", "in -a", "1(in)a"));
    CHECK(reads("aw:", "-xa in -w", "?a? in") && optopt == 'w' && reads(":w:", "-: -w", "?:"));
    CHECK(reads("", "--level 3 in --level=4 --lever --ti x --tint=red", "l(3)l(4)0tt(red) in x") && flag == 9);
    CHECK(reads(":", "--lev --none --lever=1 --level", "???:"));
    DONE();
}
