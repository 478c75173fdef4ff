/* What a program can do with a file that it has not opened. */
#include "../internal.h"
#include "host.h"
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

int remove(const char *path) { return __convoy_host_checked(HOST_REMOVE, (long)path, 0, 0); }

int unlink(const char *path) { return __convoy_host_checked(HOST_REMOVE, (long)path, 0, 0); }

int rename(const char *from, const char *to) { return __convoy_host_checked(HOST_RENAME, (long)from, (long)to, 0); }

/* The host tells the kind of what has no size by an error. Owners and dates are left out, so that runs repeat. */
COMPACT static int describe(long size, struct stat *status) {
    mode_t mode = size >= 0 ? S_IFREG | 0644 : size == -EISDIR ? S_IFDIR | 0755 : size == -ESPIPE ? S_IFCHR | 0644 : 0;
    if (!mode) return errno = -size, -1;
    *status = (struct stat){.st_mode = mode, .st_nlink = 1, .st_size = size < 0 ? 0 : size, .st_blksize = BUFSIZ};
    return 0;
}

int stat(const char *path, struct stat *status) { return describe(__convoy_host(HOST_PATH_SIZE, (long)path, 0, 0), status); }

int fstat(int descriptor, struct stat *status) {
    return describe(__convoy_host(HOST_DESCRIPTOR_SIZE, descriptor, 0, 0), status);
}

int access(const char *path, int mode) {
    struct stat status;
    if (describe(__convoy_host(HOST_PATH_SIZE, (long)path, 0, 0), &status)) return -1;
    return mode & X_OK && !S_ISDIR(status.st_mode) ? errno = EACCES, -1 : 0;
}

/* The names are in the working directory, since the system's directory for such files is out of reach. */
char *tmpnam(char *name) {
    static char own[L_tmpnam];
    static unsigned used;
    if (!name) name = own;
    while (used < TMP_MAX) {
        char *at = name;
        for (const char *prefix = "convoy-tmp-"; *prefix;) *at++ = *prefix++;
        for (int shift = 12; shift >= 0; shift -= 4) *at++ = 'a' + (used >> shift & 15);
        *at = '\0';
        used++;
        long size = __convoy_host(HOST_PATH_SIZE, (long)name, 0, 0);
        if (size == -ENOENT) return name;
        if (size == -ENOSYS) break;
    }
    return NULL;
}
