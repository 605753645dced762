#include "format.h"

#include <stdlib.h>

#include "alloc.h"

FILE *tare_output_open(struct tare_output *output, const char *name)
{
    struct tare_file *file = cli_calloc(1, sizeof *file), **end = &output->files;

    while (*end)
        end = &(*end)->next;
    *end = file;
    file->name = name;
    return file->stream = cli_need(open_memstream(&file->text, &file->size));
}

void tare_output_flush(struct tare_output *output)
{
    for (struct tare_file *file = output->files; file; file = file->next)
        cli_need(fflush(file->stream) == 0 && !ferror(file->stream) ? file->text : NULL);
}

void tare_output_free(struct tare_output *output)
{
    for (struct tare_file *file = output->files; file; file = file->next) {
        fclose(file->stream);
        free(file->text);
    }
}
