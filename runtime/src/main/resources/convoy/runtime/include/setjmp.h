#ifndef _SETJMP_H
#define _SETJMP_H
#include <_convoy.h>
__BEGIN_DECLS

typedef void *jmp_buf[4];

__attribute__((__returns_twice__)) int setjmp(jmp_buf);
__NORETURN void longjmp(jmp_buf, int);

/* There is no signal mask to save. */
typedef jmp_buf sigjmp_buf;
#define _setjmp setjmp
#define _longjmp longjmp
#define sigsetjmp(buffer, saves_mask) setjmp(buffer)
#define siglongjmp longjmp

__END_DECLS
#endif
