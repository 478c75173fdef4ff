#include "check.h"
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <wchar.h>
#include <wctype.h>

int main(void) {
    wchar_t text[12], *rest;
    CHECK(wcsncpy(wmemset(text, 1, 12), L"a,\u20ac", 5) == text && !text[4] && text[5] == 1);
    CHECK(wcslen(wcscat(text, L";;b")) == 6 && wcscmp(text, L"a,\u20ac;;b") == 0 && wcscmp(text, L"a,z") > 0);
    CHECK(wcsncmp(text, L"a,z", 2) == 0 && wcscmp(L"a", text) < 0 && wcsrchr(text, ';') == text + 4);
    CHECK(wcsstr(text, L";b") == text + 4 && !wcsstr(text, L"b;") && wcspbrk(text, L"b;") == text + 3);
    CHECK(wcstok(text, L",;", &rest) == text && wcstok(NULL, L",;", &rest) == text + 2 && !text[3]);
    CHECK(wcstok(NULL, L",;", &rest) == text + 5 && !wcstok(NULL, L",;", &rest));
    CHECK(wcstol(L" -0x1f\u0131", &rest, 0) == -31 && *rest == 0x131);

    char narrow[4];
    const char *from = "abc";
    CHECK(mbsrtowcs(NULL, &from, 0, NULL) == 3 && mbsrtowcs(text, &from, 2, NULL) == 2 && *from == 'c');
    CHECK(mbsrtowcs(text + 2, &from, 9, NULL) == 1 && !from && wcstombs(narrow, text, 4) == 3 && narrow[2] == 'c');
    CHECK(wctomb(narrow, 0x20ac) == -1 && errno == EILSEQ && mblen("\xe2", 1) == -1 && btowc(EOF) == WEOF);
    CHECK(iswalpha('q') && !iswalpha(0x171) && !iswalpha(WEOF) && towupper('q') == 'Q' && towupper(0x171) == 0x171);
    CHECK(iswctype('7', wctype("digit")) && !wctype("vowel") && towctrans('Q', wctrans("tolower")) == 'q');

    fenv_t saved;
    CHECK(fegetround() == FE_TONEAREST && !fesetround(FE_TONEAREST) && fesetround(FE_TONEAREST + 1));
    CHECK(!feholdexcept(&saved) && !feclearexcept(FE_ALL_EXCEPT) && !fetestexcept(FE_ALL_EXCEPT) && !feupdateenv(&saved));
    CHECK(math_errhandling == MATH_ERRNO && nexttowardf(1, 1 + 0x1p-40) == 1 + 0x1p-23f);

    /* Rounding carries into a new digit, and '#' keeps the zeros. glibc 2.36 drops them. */
    char number[10];
    CHECK(snprintf(number, sizeof number, "%#.3g", 999.5) == 8 && number[3] == '0' && number[7] == '3');
    DONE();
}
