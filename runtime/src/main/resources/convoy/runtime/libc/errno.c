#include <errno.h>
#include <string.h>

int errno;

char *strerror(int number) {
    switch (number) {
        case 0: return "Success";
        case EPERM: return "Operation not permitted";
        case ENOENT: return "No such file or directory";
        case EIO: return "Input/output error";
        case EBADF: return "Bad file descriptor";
        case ENOMEM: return "Cannot allocate memory";
        case EACCES: return "Permission denied";
        case EEXIST: return "File exists";
        case ENOTDIR: return "Not a directory";
        case EISDIR: return "Is a directory";
        case EMFILE: return "Too many open files";
        case ENOSPC: return "No space left on device";
        case ENAMETOOLONG: return "File name too long";
        case ELOOP: return "Too many levels of symbolic links";
        case EOVERFLOW: return "Value too large for defined data type";
        case EINVAL: return "Invalid argument";
        case ESPIPE: return "Illegal seek";
        case EDOM: return "Numerical argument out of domain";
        case ERANGE: return "Numerical result out of range";
        case ENOSYS: return "Function not implemented";
        case EILSEQ: return "Invalid multibyte character";
        default: return "Unknown error";
    }
}
