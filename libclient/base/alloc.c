#include "alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    void **blocks;
    size_t count, capacity;
} pool;

void *cli_need(void *allocated)
{
    if (!allocated) {
        fputs("tare: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return allocated;
}

void *cli_keep(void *allocated)
{
    if (pool.count == pool.capacity) {
        pool.capacity = 2 * pool.capacity + 64;
        pool.blocks = cli_need(reallocarray(pool.blocks, pool.capacity, sizeof *pool.blocks));
    }
    return pool.blocks[pool.count++] = cli_need(allocated);
}

void *cli_calloc(size_t count, size_t size)
{
    return cli_keep(calloc(count, size));
}

size_t cli_pool_mark(void)
{
    return pool.count;
}

void cli_pool_release(size_t mark)
{
    while (pool.count > mark)
        free(pool.blocks[--pool.count]);
}

void cli_drop_value(struct tare_value **value)
{
    tare_value_free(*value);
}

void cli_drop_profile(struct tare_profile **profile)
{
    tare_profile_free(*profile);
}

void cli_must(enum tare_status status)
{
    if (status != TARE_OK) {
        fprintf(stderr, "tare: cannot build a JSON value: %s\n", tare_status_text(status));
        exit(EXIT_FAILURE);
    }
}

void cli_set_owned(struct tare_value *value, const char *path, struct tare_value *member)
{
    cli_must(tare_value_set(value, path, member));
    tare_value_free(member);
}

void cli_append_owned(struct tare_value *value, const char *path, struct tare_value *member)
{
    cli_must(tare_value_append(value, path, member));
    tare_value_free(member);
}

void cli_set_known(struct tare_value *value, const char *path, int64_t figure)
{
    if (figure != TARE_UNKNOWN)
        cli_must(tare_value_set_int(value, path, figure));
}

char *cli_vformat(const char *format, va_list args)
{
    char *text = NULL;
    return cli_keep(vasprintf(&text, format, args) < 0 ? NULL : text);
}

const char *cli_format(const char *format, ...)
{
    CLI_FORMAT_INTO(text, format);
    return text;
}

char *cli_copy(const char *text)
{
    return cli_keep(strdup(text));
}

void cli_join(const char **text, const char *separator, const char *format, ...)
{
    CLI_FORMAT_INTO(part, format);
    const char *old = *text;
    size_t at = old ? pool.count : 0;

    *text = old ? cli_format("%s%s%s", old, separator, part) : part;
    /* Else a long list would keep each of its beginnings. */
    while (at > 0 && pool.blocks[at - 1] != old)
        at--;
    if (at > 0) {
        free(pool.blocks[at - 1]);
        pool.blocks[at - 1] = NULL;
    }
}
