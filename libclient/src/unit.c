/* Units, and the ports that could become one. */
#include "client.h"

enum tare_status tare_unit_list(struct tare_client *client, struct tare_value **units)
{
    struct tare__request request = {.method = "GET", .path = "/v1/units"};
    return tare__list(client, &request, units);
}

enum tare_status tare_unit_get(struct tare_client *client, const char *name,
                               struct tare_value **unit)
{
    struct tare__request request = {.method = "GET", .path = "/v1/units/{unit}", .names = {name}};
    return tare__object(client, &request, unit);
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
    struct tare__request request = {
        .method = "PATCH", .path = "/v1/units/{unit}", .names = {name}, .body = settings};
    return tare__object(client, &request, unit);
}

enum tare_status tare_unit_remove(struct tare_client *client, const char *name)
{
    struct tare__request request = {
        .method = "DELETE", .path = "/v1/units/{unit}", .names = {name}};
    return tare__exchange(client, &request, NULL);
}

enum tare_status tare_lab_export(struct tare_client *client, struct tare_value **lab)
{
    struct tare__request request = {.method = "GET", .path = "/v1/lab"};
    return tare__object(client, &request, lab);
}

enum tare_status tare_port_list(struct tare_client *client, struct tare_value **ports)
{
    struct tare__request request = {.method = "GET", .path = "/v1/ports"};
    return tare__list(client, &request, ports);
}
