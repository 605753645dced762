/* cJSON takes much that is not JSON, and names no cause for the rest, so Jansson checks first. */
#include <jansson.h>
#include <stdlib.h>

#include "json.h"

static bool is_deeper(const cJSON *item, int depth)
{
    if (depth == 0)
        return cJSON_IsArray(item) || cJSON_IsObject(item);
    for (const cJSON *child = item->child; child; child = child->next)
        if (is_deeper(child, depth - 1))
            return true;
    return false;
}

/* In Jansson's words, where a user can follow those. */
static const char *cause(const json_error_t *fault)
{
    if (json_error_code(fault) == json_error_invalid_utf8)
        return "text that is not UTF-8";
    return json_error_code(fault) == json_error_null_character ? "\\u0000 in a string"
                                                               : fault->text;
}

static cJSON *parse(const char *text, size_t length, size_t flags, struct tare_json_place *place,
                    struct tare_error *err)
{
    json_error_t fault;
    json_t *checked = json_loadb(
        text, length, flags | JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES,
        &fault);
    place->byte += (size_t)fault.position;
    for (int i = 0; i < fault.position; i++)
        place->line += text[i] == '\n';
    if (!checked) {
        tare_fail(err, TARE_ERR_INVALID, "not valid JSON: %s at byte %llu, in line %lld",
                  cause(&fault), (unsigned long long)place->byte, (long long)place->line);
        return NULL;
    }
    json_decref(checked);
    cJSON *root = cJSON_ParseWithLength(text, (size_t)fault.position);
    if (root && !is_deeper(root, TARE_JSON_DEPTH_MAX))
        return root;
    tare_fail(err, TARE_ERR_INVALID, "the JSON is nested more than %d deep", TARE_JSON_DEPTH_MAX);
    cJSON_Delete(root);
    return NULL;
}

cJSON *tare_json_parse(const char *text, size_t length, struct tare_error *err)
{
    char *decoded = tare_text_decode(text, &length);
    cJSON *root = decoded ? parse(decoded, length, 0, &(struct tare_json_place){0, 1}, err) : NULL;
    if (!decoded)
        tare_fail_memory(err);
    free(decoded);
    return root;
}

cJSON *tare_json_parse_next(const char *text, size_t length, struct tare_json_place *place,
                            struct tare_error *err)
{
    return parse(text, length, JSON_DISABLE_EOF_CHECK, place, err);
}
