/* Units, and the ports that could become one. */
#include "client.h"

static enum tare_status about_unit(struct tare_client *client, const char *method, const char *name,
                                   const struct tare_value *body, struct tare_value **unit)
{
    char path[TARE__PATH_SIZE] = "/v1";
    struct tare__request request = {.method = method, .path = path, .body = body};

    if (unit)
        *unit = NULL;
    enum tare_status status = tare__path_add(client, path, "units", name);
    if (status != TARE_OK)
        return status;
    return unit ? tare__object(client, &request, unit) : tare__exchange(client, &request, NULL);
}

enum tare_status tare_unit_list(struct tare_client *client, struct tare_value **units)
{
    return tare__list(client, "/v1/units", NULL, units);
}

enum tare_status tare_unit_get(struct tare_client *client, const char *name,
                               struct tare_value **unit)
{
    return about_unit(client, "GET", name, NULL, unit);
}

enum tare_status tare_unit_add(struct tare_client *client, const struct tare_value *settings,
                               struct tare_value **unit)
{
    struct tare__request request = {.method = "POST", .path = "/v1/units", .body = settings};
    return tare__object(client, &request, unit);
}

enum tare_status tare_unit_change(struct tare_client *client, const char *name,
                                  const struct tare_value *settings, struct tare_value **unit)
{
    return about_unit(client, "PATCH", name, settings, unit);
}

enum tare_status tare_unit_remove(struct tare_client *client, const char *name)
{
    return about_unit(client, "DELETE", name, NULL, NULL);
}

enum tare_status tare_lab_export(struct tare_client *client, struct tare_value **lab)
{
    struct tare__request request = {.method = "GET", .path = "/v1/lab"};
    return tare__object(client, &request, lab);
}

enum tare_status tare_port_list(struct tare_client *client, struct tare_value **ports)
{
    return tare__list(client, "/v1/ports", NULL, ports);
}
