/* Streams and descriptors, in an empty working directory. It passes with glibc too. */
#include "check.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char text[600];

static void streams(void) {
    CHECK(!fopen("a", "r") && errno == ENOENT);
    FILE *f = fopen("a", "w+");
    CHECK(fprintf(f, "%d\nsecond\n", 12) == 10 && fputc(0xff, f) == 0xff && ftell(f) == 11);
    rewind(f);
    CHECK(!strcmp(fgets(text, sizeof text, f), "12\n") && ftell(f) == 3);
    CHECK(getc(f) == 's' && ungetc('S', f) == 'S' && ftell(f) == 3);
    CHECK(!strcmp(fgets(text, 4, f), "Sec") && !fseek(f, 1, SEEK_CUR) && fputs("N", f) >= 0);
    CHECK(!fseek(f, -5, SEEK_END) && fread(text, 2, 9, f) == 2 && !memcmp(text, "oNd\n", 4) && feof(f) && !ferror(f));
    CHECK(!fseek(f, -1, SEEK_END) && !feof(f) && getc(f) == 0xff && getc(f) == EOF);
    CHECK(fseek(f, -99, SEEK_CUR) && errno == EINVAL && !fclose(f));
    CHECK(!fopen("a", "wx") && errno == EEXIST);

    f = fopen("a", "a");
    CHECK(ftell(f) == 11 && !fseek(f, 0, SEEK_SET) && fwrite(text, 1, 500, f) == 500 && !fflush(f) && ftell(f) == 511);
    CHECK(getc(f) == EOF && ferror(f) && errno == EBADF);
    CHECK(freopen("a", "r", f) == f && getc(f) == '1' && fread(text, 1, sizeof text, f) == 510 && text[10] == 'o');
    CHECK(fputc('x', f) == EOF && !fclose(f));
}

static void scanning(void) {
    FILE *f = tmpfile();
    fputs(" -12,0x1f 017 1.5e2x 12345word\n-inf rest", f);
    rewind(f);
    int a, b, c, taken;
    float x;
    CHECK(fscanf(f, "%d,%i%i%f%n", &a, &b, &c, &x, &taken) == 4 && a == -12 && b == 31 && c == 15 && x == 150 && taken == 19);
    CHECK(fscanf(f, "%d", &a) == 0 && getc(f) == 'x');
    CHECK(fscanf(f, "%3d%d%[a-z]%f", &a, &b, text, &x) == 4 && a == 123 && b == 45 && !strcmp(text, "word") && x < -1e38);
    CHECK(fscanf(f, "%s%d", text, &a) == 1 && !strcmp(text, "rest") && fscanf(f, "%d", &a) == EOF && !fclose(f));
}

static void lines(void) {
    FILE *f = tmpfile();
    fprintf(f, "%300d\na%cb:last", 7, 0);
    rewind(f);
    char *line = NULL;
    size_t capacity = 999;
    CHECK(getline(&line, &capacity, f) == 301 && capacity > 301 && !strcmp(line + 298, " 7\n"));
    CHECK(getdelim(&line, &capacity, ':', f) == 4 && !memcmp(line, "a\0b:", 5));
    CHECK(getline(&line, &capacity, f) == 4 && !strcmp(line, "last") && getline(&line, &capacity, f) == -1 && feof(f));
    free(line);
    fclose(f);
}

static void descriptors(void) {
    struct stat status;
    int d = open("b", O_RDWR | O_CREAT | O_TRUNC, 0644);
    CHECK(d > 2 && lseek(d, 4, SEEK_SET) == 4 && write(d, "xy", 2) == 2 && lseek(d, -3, SEEK_CUR) == 3);
    CHECK(read(d, text, 9) == 3 && !memcmp(text, "\0xy", 3) && read(d, text, 9) == 0);
    CHECK(!fstat(d, &status) && S_ISREG(status.st_mode) && status.st_size == 6);
    CHECK(!close(d) && close(d) == -1 && errno == EBADF);
    CHECK(!rename("b", "a") && access("b", F_OK) && !stat("./a", &status) && status.st_size == 6);
    CHECK(!stat(".", &status) && S_ISDIR(status.st_mode));
    CHECK(!remove("a") && unlink("a") == -1 && errno == ENOENT);
}

int main(void) {
    streams();
    scanning();
    lines();
    descriptors();
    DONE();
}
