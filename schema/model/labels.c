#include "labels.h"

#include "names.h"

const char *const tare_stage_names[] = {
    [TARE_STAGE_SCOUT] = "scout",
    [TARE_STAGE_SWEEP] = "sweep",
    [TARE_STAGE_SWEEP_LONG] = "sweep-long",
    [TARE_STAGE_COST] = "cost",
    [TARE_STAGE_COMPARE] = "compare",
    [TARE_STAGE_DERIVE] = "derive",
    [TARE_STAGE_VERIFY] = "verify",
    [TARE_STAGE_VERIFY_SWEEP] = "verify-sweep",
    [TARE_STAGE_VERIFY_LONE] = "verify-lone",
    [TARE_STAGE_BACKED_OFF] = "backed-off",
    [TARE_STAGE_RULER] = "ruler",
    [TARE_STAGE_MARKER] = "marker",
    [TARE_STAGE_CANDIDATE] = "candidate",
    [TARE_STAGE_BAKED] = "baked",
    [TARE_STAGE_ALARM] = "alarm",
    [TARE_STAGE_LEAD] = "lead",
    [TARE_STAGE_PRECISE] = "precise",
    [TARE_STAGE_PRECISE_SWEEP] = "precise-sweep",
    [TARE_STAGE_PRECISE_LONG] = "precise-long",
    [TARE_STAGE_PRECISE_SPIN] = "precise-spin",
    [TARE_STAGE_PRECISE_MARKER] = "precise-marker",
    [TARE_STAGE_LOAD] = "load",
    [TARE_STAGE_IMPORT] = "import",
};

const char *const tare_metric_names[] = {
    [TARE_SET] = "set",
    [TARE_SLEEP] = "sleep",
    [TARE_METRIC_UNTIL] = "until",
    [TARE_METRIC_PERIOD_ABSOLUTE] = "period-absolute",
    [TARE_METRIC_PERIOD_RELATIVE] = "period-relative",
    [TARE_METRIC_PERIOD_EMPTY] = "period-empty",
    [TARE_METRIC_READ] = "read",
    [TARE_METRIC_SPIN] = "spin",
    [TARE_METRIC_SET_CALL] = "set-call",
    [TARE_METRIC_CANCEL_CALL] = "cancel-call",
    [TARE_METRIC_ENTRY] = "entry",
    [TARE_METRIC_EXPIRY] = "expiry",
    [TARE_METRIC_CLOCK_START] = "clock_start",
    [TARE_METRIC_IRQ] = "irq",
    [TARE_METRIC_KERNEL] = "kernel",
    [TARE_METRIC_USER] = "user",
};

const char *const tare_condition_names[] = {
    [TARE_LONE] = "lone",       [TARE_OVERLAPPING] = "overlapping", [TARE_PERIODIC] = "periodic",
    [TARE_PENDING] = "pending", [TARE_LOADED] = "loaded",           [TARE_COLD] = "cold",
    [TARE_UNSTATED] = "",       [TARE_ABSOLUTE] = "absolute",       [TARE_RELATIVE] = "relative",
};

bool tare_labels_parse(const char *stage, const char *metric, const char *condition,
                       struct tare_labels *labels)
{
    return TARE_NAME_PARSE(tare_stage_names, stage, &labels->stage) &&
           TARE_NAME_PARSE(tare_metric_names, metric, &labels->metric) &&
           TARE_NAME_PARSE(tare_condition_names, condition, &labels->condition);
}
