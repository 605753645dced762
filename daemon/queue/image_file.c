#include "attempt.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#define READ_MAX (32 << 20) /* In a larger ELF file, the rest is debug information. */

/* One image is in memory at a time, however many units are being flashed. */
static pthread_mutex_t reading = PTHREAD_MUTEX_INITIALIZER;

void tare_image_file_read(const char *path, struct tare_image_label *label)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return;
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return;
    size_t size = MIN(file.st_size, READ_MAX);
    pthread_mutex_lock(&reading);
    char *bytes = calloc(size + 1, 1);
    /* NOLINTNEXTLINE(clang-analyzer-unix.BlockInCriticalSection): the others are meant to wait. */
    ssize_t count = bytes ? read(fd, bytes, size) : 0;
    if (count > 0)
        tare_image_label_read(label, bytes, (size_t)count);
    free(bytes);
    pthread_mutex_unlock(&reading);
    close(fd);
}
