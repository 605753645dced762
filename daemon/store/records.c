#include "records.h"

static const char *const hooks[] = {"acquire", "flash", "reset", "release"};
static const char *const roles[] = {"trial", "write"};
static const char *const kinds[] = {"calibrate", "verify", "import"};
static const char *const statuses[] = {"queued", "running",  "done",
                                       "failed", "rejected", "cancelled"};

const char *tare_role_name(enum tare_role role)
{
    return roles[role];
}

bool tare_role_parse(const char *name, enum tare_role *role)
{
    const int found = TARE_NAME_INDEX(roles, name);
    if (found >= 0)
        *role = (enum tare_role)found;
    return found >= 0;
}

const char *tare_hook_name(enum tare_hook hook)
{
    return hooks[hook];
}

const char *tare_run_kind_name(enum tare_run_kind kind)
{
    return kinds[kind];
}

const char *tare_run_status_name(enum tare_run_status status)
{
    return statuses[status];
}

bool tare_run_kind_parse(const char *name, enum tare_run_kind *kind)
{
    const int found = TARE_NAME_INDEX(kinds, name);
    if (found >= 0)
        *kind = (enum tare_run_kind)found;
    return found >= 0;
}

bool tare_run_status_parse(const char *name, enum tare_run_status *status)
{
    const int found = TARE_NAME_INDEX(statuses, name);
    if (found >= 0)
        *status = (enum tare_run_status)found;
    return found >= 0;
}
