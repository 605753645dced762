#include "records.h"

const char *const tare_hook_names[] = {"acquire", "flash", "reset", "release", NULL};
const char *const tare_role_names[] = {"trial", "write"};
const char *const tare_run_kind_names[] = {"calibrate", "verify", "import"};
const char *const tare_run_status_names[] = {"queued", "running",  "done",
                                             "failed", "rejected", "cancelled"};
