/* No include guard: each inclusion looks at NDEBUG again. */
#include <_convoy.h>

__BEGIN_DECLS
__NORETURN void __convoy_assert_failed(const char *, const char *);
__END_DECLS

#define __ASSERT_TEXT(line) #line
#define __ASSERT_PLACE(line) __FILE_NAME__ ":" __ASSERT_TEXT(line)

#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : __convoy_assert_failed(__ASSERT_PLACE(__LINE__), #__VA_ARGS__))
#endif

#if !defined __cplusplus && __STDC_VERSION__ < 202311L
#define static_assert _Static_assert
#endif
