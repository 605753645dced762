#include "emitted.h"

#include <assert.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

FILE *tare_output_open(struct tare_output *output, const char *name, struct tare_why *why)
{
    assert(output->count < TARE_FILES_MAX);
    struct tare_file *file = &output->files[output->count];

    file->name = name;
    file->stream = open_memstream(&file->text, &file->size);
    if (file->stream)
        output->count++;
    else
        tare_why_set(why, TARE_WHY_FAILED, "out of memory");
    return file->stream;
}

bool tare_output_close(struct tare_output *output, struct tare_why *why)
{
    bool whole = true;

    for (struct tare_file *file = output->files; file < output->files + output->count; file++) {
        if (!file->stream)
            continue;
        whole &= !ferror(file->stream);
        whole &= fclose(file->stream) == 0;
        file->stream = NULL;
    }
    return whole || TARE_FAIL(why, FAILED, "out of memory");
}

void tare_output_note(struct tare_output *output, const char *format, ...)
{
    size_t used = strlen(output->notes);
    va_list args;

    if (used + 2 > sizeof output->notes)
        return;
    va_start(args, format);
    vsnprintf(output->notes + used, sizeof output->notes - used - 1, format, args);
    va_end(args);
    used = strlen(output->notes);
    memcpy(output->notes + used, "\n", 2);
}

void tare_output_free(struct tare_output *output)
{
    struct tare_why ignored;

    tare_output_close(output, &ignored);
    while (output->count)
        free(output->files[--output->count].text);
}
