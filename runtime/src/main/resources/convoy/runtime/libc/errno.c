#include <errno.h>
#include <string.h>

int errno;

char *strerror(int number) {
    switch (number) {
        case 0: return "Success";
        case ENOENT: return "No such file or directory";
        case EIO: return "Input/output error";
        case EBADF: return "Bad file descriptor";
        case ENOMEM: return "Cannot allocate memory";
        case EINVAL: return "Invalid argument";
        case ESPIPE: return "Illegal seek";
        case EDOM: return "Numerical argument out of domain";
        case ERANGE: return "Numerical result out of range";
        case ENOSYS: return "Function not implemented";
        case EILSEQ: return "Invalid multibyte character";
        default: return "Unknown error";
    }
}
