#include "names.h"

#include <ctype.h>
#include <string.h>

#define ALPHANUMERIC "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

const char *const tare_origin_names[] = {"hardware", "host", "simulator", "emulator"};
const char *const tare_standing_names[] = {"verified", "unverified", "rejected"};
const char *const tare_health_names[] = {"ok", "drifted", "unsafe"};

unsigned tare_name_check(const char *what, const char *name, struct tare_error *err)
{
    size_t length = strlen(name);
    if (length < TARE_NAME_SIZE && strspn(name, ALPHANUMERIC) > 0 &&
        strspn(name, ALPHANUMERIC "_-.") == length)
        return 0;
    return tare_fail(err, TARE_BAD_INPUT,
                     "\"%.80s\" is not a %s name: use 1 to %d letters, digits, '_', '-' or '.', "
                     "starting with a letter or digit",
                     name, what, TARE_NAME_SIZE - 1);
}

void tare_identifier(char *to, const char *name, bool upper)
{
    for (; *name; name++) {
        const unsigned char c = (unsigned char)*name;
        *to++ = (char)(!isalnum(c) ? '_' : upper ? toupper(c) : tolower(c));
    }
    *to = '\0';
}

int tare_name_index(const char *const *names, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(names[i], name) == 0)
            return (int)i;
    return -1;
}

const char *tare_origin_name(enum tare_origin origin)
{
    return tare_origin_names[origin];
}

bool tare_name_parse(const char *const *names, size_t count, const char *name, unsigned *value)
{
    const int found = tare_name_index(names, count, name);
    if (found >= 0)
        *value = (unsigned)found;
    return found >= 0;
}
