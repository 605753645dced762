#include "tare.h"

const char *tare_version(void)
{
    return TARE_VERSION;
}

const char *tare_status_text(enum tare_status status)
{
    static const char *const texts[] = {
        [TARE_OK] = "done",
        [TARE_ERR_FAILED] = "the daemon failed",
        [TARE_ERR_INVALID] = "wrong input",
        [TARE_ERR_NOT_FOUND] = "not found",
        [TARE_ERR_REFUSED] = "not allowed",
        [TARE_ERR_UNREACHABLE] = "no daemon",
        [TARE_ERR_TIMEOUT] = "timed out",
        [TARE_ERR_CONFLICT] = "in conflict with what is there",
        [TARE_ERR_TOO_LARGE] = "too large",
        [TARE_ERR_PROTOCOL] = "not an answer of tared",
        [TARE_ERR_STOPPED] = "stopped",
        [TARE_ERR_SYSTEM] = "out of memory, or a local file failed",
    };
    return (size_t)status < sizeof(texts) / sizeof(texts[0]) ? texts[status] : "unknown status";
}
