#include "model.h"

#include <math.h>
#include <stdlib.h>

#include "model_fit.h"
#include "stats.h"

#define SPACED_MIN 6  /* The fewest requests, close neighbours aside, that show a shape. */
#define SPACING 1.08  /* Requests nearer than this are close neighbours. */
#define KNOTS_MAX 400 /* Past this, close neighbours are left out. */
#define MISFITS_MAX 0.12

struct figures {
    double *items;
    size_t count;
};

/* Empties the figures. With none, the answer is 0. */
static double take_percentile(struct figures *figures, int percent)
{
    size_t count = figures->count;
    figures->count = 0;
    tare_doubles_sort(figures->items, count);
    return count ? figures->items[tare_percentile_index((int64_t)count, percent)] : 0;
}

static size_t run_length(const struct tare_sample *sorted, size_t left)
{
    size_t length = 1;
    while (length < left && sorted[length].request_ns == sorted->request_ns)
        length++;
    return length;
}

/* Interference only ever adds, so the faster half of the samples gives the scatter. */
static double above_least(const struct tare_sample *run, size_t index)
{
    return (double)run[index].late_ns - (double)run->late_ns;
}

static double usual_scatter(const struct tare_sample *sorted, size_t count, struct figures *scratch)
{
    for (size_t i = 0, length; i < count; i += length) {
        length = run_length(sorted + i, count - i);
        if (length > 1)
            scratch->items[scratch->count++] = above_least(sorted + i, length / 2);
    }
    return take_percentile(scratch, 50);
}

static struct tare_knot knot_of(const struct tare_sample *run, size_t length, double scatter)
{
    double median = above_least(run, (length - 1) / 2);
    double fence = median + 3 * fmax(scatter, median), sum = 0;
    size_t kept = 0;
    while (kept < length && above_least(run, kept) <= fence)
        sum += (double)run[kept++].late_ns;
    struct tare_knot knot = {.request = (double)run->request_ns,
                             .least = (double)run->late_ns,
                             .late = sum / (double)kept,
                             .scatter = fmax(scatter, above_least(run, length / 2))};
    /* However many samples there are, no timer follows a fit exactly. */
    knot.error = hypot(knot.scatter * sqrt(1 / (double)kept + 0.05), 0.002 * knot.late);
    return knot;
}

/* Returns the number of spaced knots. */
static size_t make_knots(const struct tare_sample *sorted, size_t count, struct tare_sweep *sweep,
                         struct figures *scratch)
{
    double scatter = fmax(usual_scatter(sorted, count, scratch), sweep->resolution / 2), next = 0;
    size_t spaced = 0;
    for (size_t i = 0, length; i < count; i += length) {
        length = run_length(sorted + i, count - i);
        struct tare_knot knot = knot_of(sorted + i, length, scatter);
        knot.spaced = knot.request >= next;
        if (knot.request <= 0 || (!knot.spaced && sweep->count >= KNOTS_MAX))
            continue;
        if (knot.spaced) {
            next = knot.request * SPACING;
            spaced++;
        }
        sweep->knots[sweep->count++] = knot;
    }
    return spaced;
}

/* A fit runs through typical samples. This is how far the best cases of a path lie below it. */
static double best_case_shift(const struct tare_fit *fit, const struct tare_sweep *sweep,
                              enum tare_path wanted, struct figures *scratch)
{
    for (const struct tare_knot *knot = sweep->knots; knot < sweep->knots + sweep->count; knot++) {
        enum tare_path path;
        double late = tare_fit_late(fit, knot->request, &path);
        bool first = scratch->count == 0;
        if (path == wanted && (first || fit->share * knot->request <= fabs(fit->fixed)))
            scratch->items[scratch->count++] = knot->least - late;
    }
    /* The least reading is itself too low, by half the resolution on average. */
    return fmin(0, take_percentile(scratch, 10) + sweep->resolution / 2);
}

static void assess(struct tare_model *model, const struct tare_fit *fit,
                   const struct tare_sweep *sweep, struct figures *scratch)
{
    double misfits = 0;
    for (const struct tare_knot *knot = sweep->knots; knot < sweep->knots + sweep->count; knot++) {
        if (!knot->spaced)
            continue;
        enum tare_path path;
        double late = tare_fit_late(fit, knot->request, &path), miss = fabs(knot->late - late);
        misfits += miss > 2 * knot->scatter + sweep->resolution + 0.1 * fabs(late);
        scratch->items[scratch->count++] = miss;
    }
    model->good = misfits <= MISFITS_MAX * (double)scratch->count;
    model->residual_ns = llround(take_percentile(scratch, 50));
}

static int64_t if_present(double part)
{
    return part ? llround(part) : TARE_UNMEASURED;
}

static void describe(struct tare_model *model, const struct tare_sweep *sweep,
                     struct figures *scratch)
{
    struct tare_fit fit = tare_fit_find(sweep);
    model->fitted = true;
    double first_share = fit.share * fit.grain;
    model->fixed_ns =
        llround(fit.fixed - first_share + best_case_shift(&fit, sweep, TARE_BELOW_CAP, scratch));
    model->granularity_ns = if_present(fit.grain);
    model->proportional_ppm = if_present(fit.share * 1e6);
    model->cap_ns = if_present(fit.cap ? fit.cap + first_share : 0);
    model->spin_threshold_ns = if_present(fit.threshold);
    if (fit.threshold)
        model->spin_fixed_ns =
            llround(fit.spin_fixed + best_case_shift(&fit, sweep, TARE_SPINNING, scratch));

    enum tare_path path;
    double shortest = sweep->knots->request, late = tare_fit_late(&fit, shortest, &path);
    if (path == TARE_ON_FLOOR || shortest <= fmax(late, 2 * sweep->resolution))
        model->floor_ns =
            llround(fmax(0, shortest + late + best_case_shift(&fit, sweep, path, scratch)));
    assess(model, &fit, sweep, scratch);
}

enum tare_status tare_model_fit(const struct tare_sample *samples, size_t count, int64_t noise_ns,
                                struct tare_model *model)
{
    *model = TARE_NO_MODEL;
    struct tare_sample *sorted = tare_samples_sorted(samples, count);
    struct tare_sweep sweep = {calloc(count + 1, sizeof *sweep.knots), 0,
                               fmax(1, (double)noise_ns)};
    struct figures scratch = {calloc(count + 1, sizeof *scratch.items), 0};
    enum tare_status status = TARE_ERR_SYSTEM;
    if (sorted && sweep.knots && scratch.items)
        status =
            make_knots(sorted, count, &sweep, &scratch) < SPACED_MIN ? TARE_ERR_NO_DATA : TARE_OK;
    if (status == TARE_OK)
        describe(model, &sweep, &scratch);
    free(sorted);
    free(sweep.knots);
    free(scratch.items);
    return status;
}
