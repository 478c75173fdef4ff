/* Options are read as in glibc: they may follow operands, which move to the end, unless the letters start with '+' or '-'. */
#include "internal.h"
#include <getopt.h>
#include <stdio.h>
#include <string.h>

char *optarg;
int optind = 1, opterr = 1, optopt;

/* Within a word such as -abc, the letter that comes next; otherwise 0. */
int __convoy_getopt_letter;

struct scan {
    int count;
    char **words;
    const char *letters;
};

COMPACT static int refuse(const struct scan *scan, int answer, const char *problem, const char *name) {
    if (*scan->letters == ':') return answer;
    if (opterr) fprintf(stderr, "%s: %s '%s'\n", scan->words[0], problem, name);
    return '?';
}

/* Takes the value of an option whose word has been passed. */
COMPACT static int with_value(const struct scan *scan, int answer, char *attached, int need, const char *name) {
    optarg = attached;
    if (attached || need != required_argument) return answer;
    if (optind == scan->count) return refuse(scan, ':', "option requires an argument:", name);
    optarg = scan->words[optind++];
    return answer;
}

COMPACT static int short_option(const struct scan *scan) {
    int position = __convoy_getopt_letter ? __convoy_getopt_letter : 1;
    char *at = scan->words[optind] + position;
    const char name[] = {'-', *at, '\0'}, *known = *at == ':' ? NULL : strchr(scan->letters, *at);
    int need = !known || known[1] != ':' ? no_argument : known[2] == ':' ? optional_argument : required_argument;
    __convoy_getopt_letter = at[1] && !need ? position + 1 : 0;
    optind += !__convoy_getopt_letter;
    optopt = *at;
    if (!known) return refuse(scan, '?', "invalid option", name);
    return with_value(scan, *at, need && at[1] ? at + 1 : NULL, need, name);
}

/* A name may be cut short while only one option starts so. */
COMPACT static int long_option(const struct scan *scan, const struct option *options, int *index) {
    char *word = scan->words[optind++];
    size_t length = strcspn(word + 2, "=");
    const struct option *found = NULL;
    int ambiguous = 0;
    for (const struct option *each = options; each->name; each++) {
        if (strncmp(each->name, word + 2, length)) continue;
        ambiguous = found && each->name[length];
        found = each;
        if (!each->name[length]) break;
    }
    optopt = 0;
    if (!found || ambiguous) return refuse(scan, '?', found ? "ambiguous option" : "unrecognized option", word);
    optopt = found->val;
    char *value = word[2 + length] ? word + 3 + length : NULL;
    if (value && !found->has_arg) return refuse(scan, '?', "option takes no argument:", word);
    int error = with_value(scan, 0, value, found->has_arg, word);
    if (error) return error;
    if (index) *index = found - options;
    if (!found->flag) return found->val;
    *found->flag = found->val;
    return 0;
}

static inline int is_operand(const char *word) { return word[0] != '-' || !word[1]; }

COMPACT int getopt_long(int count, char *const words[], const char *letters, const struct option *options, int *index) {
    char order = *letters == '+' || *letters == '-' ? *letters++ : 0;
    struct scan scan = {count, (char **)words, letters};
    if (!optind) optind = 1, __convoy_getopt_letter = 0;
    optarg = NULL;
    int first = optind, start = optind;
    while (!order && start < count && is_operand(words[start])) start++;
    if (start >= count) return -1;
    if (is_operand(words[start])) return order == '+' ? -1 : (optarg = words[optind++], 1);

    optind = start;
    int answer = !strcmp(words[start], "--")         ? (optind++, -1)
                 : options && words[start][1] == '-' ? long_option(&scan, options, index)
                                                     : short_option(&scan);
    /* The words that were used go in front of the operands that were passed. */
    for (; start < optind; start++, first++) {
        char *used = scan.words[start];
        memmove(scan.words + first + 1, scan.words + first, (start - first) * sizeof used);
        scan.words[first] = used;
    }
    optind = first;
    return answer;
}

int getopt(int count, char *const words[], const char *letters) { return getopt_long(count, words, letters, NULL, NULL); }
