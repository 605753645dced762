#include "outcome.h"

#include <stdlib.h>

struct tare_profile *tare_outcome_add(struct tare_outcome *outcome)
{
    struct tare_profile *results =
        reallocarray(outcome->results, outcome->result_count + 1, sizeof *results);
    if (!results)
        return NULL;
    outcome->results = results;
    struct tare_profile *result = &results[outcome->result_count++];
    tare_profile_init(result);
    return result;
}

void tare_outcome_free(struct tare_outcome *outcome)
{
    tare_series_list_free(&outcome->series);
    free(outcome->results);
    *outcome = (struct tare_outcome){0};
}
