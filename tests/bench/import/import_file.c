/* The readers without the daemon: prints a file's report, so that they can be timed alone. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "import_json.h"

static enum tare_status read_at(void *context, uint64_t offset, void *to, size_t count,
                                struct tare_error *err)
{
    if (pread(*(int *)context, to, count, (off_t)offset) != (ssize_t)count)
        return tare_fail(err, TARE_ERR_SYSTEM, "cannot read the file");
    return TARE_OK;
}

int main(int argc, char **argv)
{
    struct stat about;
    int file = argc > 1 ? open(argv[1], O_RDONLY) : -1;
    if (file < 0 || fstat(file, &about) != 0) {
        fputs("usage: import_file FILE [REQUEST_NS]\n", stderr);
        return 2;
    }
    struct tare_source source = {(uint64_t)about.st_size, &file, read_at};
    struct tare_import_options options = {.request_ns = argc > 2 ? strtoll(argv[2], NULL, 10) : 0};
    struct tare_report report;
    struct tare_error err;
    enum tare_status status = tare_import_read(&source, &options, &report, &err);
    cJSON *json = tare_report_to_json(&report);
    char *text = cJSON_PrintUnformatted(json);
    fprintf(status == TARE_OK ? stdout : stderr, "%s\n", status == TARE_OK ? text : err.text);
    cJSON_free(text);
    cJSON_Delete(json);
    tare_report_free(&report);
    return status != TARE_OK;
}
