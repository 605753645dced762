/* cJSON checks the structure. The tokens, which it is lax about, are checked here first. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "json.h"

#define DIGITS "0123456789"
#define SPACE " \t\r\n"

/* Each skip_ moves *at past a token, or to the fault that it returns. */

static const char *skip_escape(const char **at)
{
    const char *code = *at + 1;
    if (*code == 'u') {
        for (int i = 1; i <= 4; i++)
            if (!isxdigit((unsigned char)code[i]))
                return "\\u without four hex digits";
        if (strncmp(code, "u0000", 5) == 0)
            return "\\u0000 in a string";
    } else if (!*code || !strchr("\"\\/bfnrt", *code)) {
        return "an unknown escape";
    }
    *at += 2;
    return NULL;
}

static const char *skip_string(const char **at)
{
    const char *fault = NULL;
    for (++*at; !fault && **at != '"';) {
        size_t length = tare_utf8_length(*at);
        if ((unsigned char)**at < 0x20)
            fault = **at ? "a control character in a string" : "a string with no end";
        else if (length == 0)
            fault = "text that is not UTF-8";
        else if (**at == '\\')
            fault = skip_escape(at);
        else
            *at += length;
    }
    *at += !fault;
    return fault;
}

static bool skip_digits(const char **at)
{
    size_t count = strspn(*at, DIGITS);
    *at += count;
    return count > 0;
}

static const char *skip_number(const char **at)
{
    *at += **at == '-';
    bool valid = !(**at == '0' && isdigit((unsigned char)(*at)[1])) && skip_digits(at);
    if (valid && **at == '.') {
        ++*at;
        valid = skip_digits(at);
    }
    if (valid && (**at == 'e' || **at == 'E')) {
        *at += (*at)[1] == '+' || (*at)[1] == '-' ? 2 : 1;
        valid = skip_digits(at);
    }
    return valid ? NULL : "a malformed number";
}

static const char *skip_tokens(const char **at, const char *end)
{
    const char *fault = NULL;
    for (int depth = 0; !fault && *at < end;) {
        char next = **at;
        depth += (next == '[' || next == '{') - (next == ']' || next == '}');
        if (depth > TARE_JSON_DEPTH_MAX)
            fault = "nesting that is too deep";
        else if (next == '"')
            fault = skip_string(at);
        else if (next == '-' || isdigit((unsigned char)next))
            fault = skip_number(at);
        else if (next && strchr(SPACE "[]{}:,"
                                      "truefalsn",
                                next))
            ++*at;
        else
            fault = "an unexpected character";
    }
    return fault;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static enum tare_status check_keys_differ(const cJSON *object, struct tare_error *err)
{
    const char **keys = calloc((size_t)cJSON_GetArraySize(object) + 1, sizeof *keys);
    if (!keys)
        return tare_fail_memory(err);
    size_t count = 0;
    for (const cJSON *member = object->child; member; member = member->next)
        keys[count++] = member->string;
    qsort(keys, count, sizeof *keys, by_text);
    enum tare_status status = TARE_OK;
    for (size_t i = 1; i < count && status == TARE_OK; i++)
        if (strcmp(keys[i - 1], keys[i]) == 0)
            status = tare_fail(err, TARE_ERR_INVALID, "the key \"%.80s\" is given twice", keys[i]);
    free(keys);
    return status;
}

static enum tare_status check_values(const cJSON *item, struct tare_error *err)
{
    if (cJSON_IsNumber(item) && !isfinite(item->valuedouble))
        return tare_fail(err, TARE_ERR_INVALID, "a number in the JSON is too large");
    enum tare_status status = cJSON_IsObject(item) ? check_keys_differ(item, err) : TARE_OK;
    for (const cJSON *child = item->child; child && status == TARE_OK; child = child->next)
        status = check_values(child, err);
    return status;
}

static cJSON *parse_terminated(const char *text, size_t length, struct tare_error *err)
{
    const char *at = text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    const char *start = at, *fault = skip_tokens(&at, text + length);
    cJSON *root = fault ? NULL : cJSON_ParseWithOpts(start, &at, true);
    if (!root) {
        if (!fault)
            fault = *at ? "unexpected text" : "an unexpected end";
        tare_fail(err, TARE_ERR_INVALID, "not valid JSON: %s at byte %td", fault, at - text);
        return NULL;
    }
    return tare_json_finish(root, check_values(root, err) == TARE_OK);
}

cJSON *tare_json_parse(const char *text, size_t length, struct tare_error *err)
{
    char *copy = malloc(length + 1);
    if (!copy) {
        tare_fail_memory(err);
        return NULL;
    }
    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    cJSON *root = parse_terminated(copy, length, err);
    free(copy);
    return root;
}
