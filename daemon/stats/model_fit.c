/* Each part of a fit is proposed from single knots, refined by least squares with weights that
 * discount outliers, and kept only if it raises the likelihood by more than PENALTY. */
#include "model_fit.h"

#include <math.h>

#include "status.h"

#define TAIL 4.0     /* Errors follow Student's t with this many degrees of freedom. */
#define PENALTY 10.0 /* Of one more figure, in log likelihood. */
#define ROUNDS 3
#define REFINEMENTS 6
#define GRAINS_TRIED 3
#define THRESHOLD_MAX 1e7 /* Nothing spins for longer. */

static double rounded(const struct tare_fit *fit, double request)
{
    if (fit->grain == 0)
        return request;
    double grains = request / fit->grain;
    return fit->cut ? floor(grains + 1e-7) * fit->grain + fit->cut
                    : ceil(grains - 1e-7) * fit->grain;
}

double tare_fit_late(const struct tare_fit *fit, double request, enum tare_path *path)
{
    double wait = request + fit->spin_fixed;
    *path = TARE_SPINNING;
    if (request >= fit->threshold) {
        wait = rounded(fit, request);
        double extra = fit->share * (wait - fit->grain);
        *path = fit->cap && extra > fit->cap ? TARE_CAPPED : TARE_BELOW_CAP;
        wait += fit->fixed + (*path == TARE_CAPPED ? fit->cap : extra);
    }
    if (fit->floor && wait < fit->floor) {
        *path = TARE_ON_FLOOR;
        wait = fit->floor;
    }
    return wait - request;
}

static double loss(double errors)
{
    return (TAIL + 1) / 2 * log1p(errors * errors / TAIL);
}

/* A part must decide two requests at least, and move them by an amount that matters. */
static bool is_material(const struct tare_fit *fit, const struct tare_sweep *sweep,
                        const size_t decided[])
{
    double least = fmax(1.5 * sweep->resolution, 0.05 * fabs(fit->fixed));
    double reach = fit->share * sweep->knots[sweep->count - 2].request;
    return decided[TARE_BELOW_CAP] >= 2 && (!fit->floor || decided[TARE_ON_FLOOR] >= 2) &&
           (!fit->share || reach > least) &&
           (!fit->cap || (decided[TARE_CAPPED] >= 2 && fit->cap > least)) &&
           (!fit->threshold || (decided[TARE_SPINNING] >= 2 && fit->threshold <= THRESHOLD_MAX &&
                                fit->fixed - fit->spin_fixed > fmax(least, fit->fixed / 4)));
}

static double cost(const struct tare_fit *fit, const struct tare_sweep *sweep)
{
    size_t decided[TARE_CAPPED + 1] = {0};
    double sum =
        PENALTY * (!!fit->floor + !!fit->share + !!fit->cap + !!fit->grain + 2 * !!fit->threshold);
    for (const struct tare_knot *knot = sweep->knots; knot < sweep->knots + sweep->count; knot++) {
        enum tare_path path;
        sum += loss((knot->late - tare_fit_late(fit, knot->request, &path)) / knot->error);
        decided[path]++;
    }
    return is_material(fit, sweep, decided) ? sum : INFINITY;
}

/* How much a request's lateness moves with one of the fit's figures. */
static double leverage(const struct tare_fit *fit, const double *figure, enum tare_path path,
                       double request)
{
    if (figure == &fit->share)
        return path == TARE_BELOW_CAP ? rounded(fit, request) - fit->grain : 0;
    if (figure == &fit->fixed)
        return path >= TARE_BELOW_CAP;
    return path == (figure == &fit->floor ? TARE_ON_FLOOR
                    : figure == &fit->cap ? TARE_CAPPED
                                          : TARE_SPINNING);
}

static void refine_figure(struct tare_fit *fit, double *figure, const struct tare_sweep *sweep)
{
    double pull = 0, stiffness = 0;
    for (const struct tare_knot *knot = sweep->knots; knot < sweep->knots + sweep->count; knot++) {
        enum tare_path path;
        double miss = knot->late - tare_fit_late(fit, knot->request, &path);
        double lever = leverage(fit, figure, path, knot->request);
        double weight = lever / (TAIL * knot->error * knot->error + miss * miss);
        pull += weight * miss;
        stiffness += weight * lever;
    }
    if (stiffness > 0)
        *figure += pull / stiffness;
}

static void refine(struct tare_fit *fit, const struct tare_sweep *sweep)
{
    for (int i = 0; i < REFINEMENTS; i++) {
        refine_figure(fit, &fit->fixed, sweep);
        if (fit->threshold)
            refine_figure(fit, &fit->spin_fixed, sweep);
        double *optional[] = {&fit->share, &fit->cap, &fit->floor};
        for (size_t part = 0; part < TARE_COUNT(optional); part++)
            if (*optional[part])
                refine_figure(fit, optional[part], sweep);
    }
}

/* A move changes the fit so that it passes through a knot, which is never the first. */
typedef void move(struct tare_fit *fit, const struct tare_knot *knot);

/* The lateness that the rounding leaves unexplained. */
static double overhead(const struct tare_fit *fit, const struct tare_knot *knot)
{
    return knot->late + knot->request - rounded(fit, knot->request);
}

static void move_fixed(struct tare_fit *fit, const struct tare_knot *knot)
{
    enum tare_path path;
    fit->fixed += knot->late - tare_fit_late(fit, knot->request, &path);
}

static void move_floor(struct tare_fit *fit, const struct tare_knot *knot)
{
    fit->floor = knot[-1].request + knot[-1].late;
}

static void move_share(struct tare_fit *fit, const struct tare_knot *knot)
{
    double beyond = rounded(fit, knot->request) - fit->grain;
    fit->share = beyond > 0 ? (overhead(fit, knot) - fit->fixed) / beyond : 0;
}

static void move_line(struct tare_fit *fit, const struct tare_knot *knot)
{
    double run = rounded(fit, knot->request) - rounded(fit, knot[-1].request);
    fit->share = run > 0 ? (overhead(fit, knot) - overhead(fit, knot - 1)) / run : 0;
    move_fixed(fit, knot);
}

static void move_cap(struct tare_fit *fit, const struct tare_knot *knot)
{
    fit->cap = fit->share ? overhead(fit, knot) - fit->fixed : 0;
}

static void move_knee(struct tare_fit *fit, const struct tare_knot *knot)
{
    move_share(fit, knot);
    move_cap(fit, knot);
}

static void move_threshold(struct tare_fit *fit, const struct tare_knot *knot)
{
    fit->threshold = knot->request;
    fit->spin_fixed = knot[-1].late;
    move_fixed(fit, knot);
}

struct candidate {
    struct tare_fit fit;
    double cost;
};

static void offer(struct candidate *best, const struct tare_fit *fit, double its_cost)
{
    if (its_cost < best->cost)
        *best = (struct candidate){*fit, its_cost};
}

static void offer_refined(struct candidate *best, struct tare_fit fit,
                          const struct tare_sweep *sweep)
{
    refine(&fit, sweep);
    offer(best, &fit, cost(&fit, sweep));
}

static void try_move(struct candidate *best, move *change, const struct tare_sweep *sweep)
{
    struct candidate moved = {.cost = INFINITY};
    for (size_t i = 1; i < sweep->count; i++) {
        if (!sweep->knots[i].spaced)
            continue;
        struct tare_fit fit = best->fit;
        change(&fit, &sweep->knots[i]);
        offer(&moved, &fit, cost(&fit, sweep));
    }
    if (isfinite(moved.cost))
        offer_refined(best, moved.fit, sweep);
}

static void try_without_parts(struct candidate *best, const struct tare_sweep *sweep)
{
    struct tare_fit fit;
    double *parts[] = {&fit.threshold, &fit.floor, &fit.cap, &fit.share};
    for (size_t i = 0; i < TARE_COUNT(parts); i++) {
        fit = best->fit;
        if (!*parts[i])
            continue;
        *parts[i] = 0;
        fit.cap = fit.share ? fit.cap : 0;
        offer_refined(best, fit, sweep);
    }
}

/* A threshold and a proportional share can fit the same samples, so each is tried first once. */
static void search_from(struct candidate *best, const struct tare_fit *start,
                        const struct tare_sweep *sweep)
{
    static move *const ORDERS[][8] = {
        {move_fixed, move_knee, move_share, move_cap, move_line, move_fixed, move_floor,
         move_threshold},
        {move_fixed, move_threshold, move_floor, move_share, move_cap, move_knee, move_line,
         move_fixed},
    };
    for (size_t order = 0; order < TARE_COUNT(ORDERS); order++) {
        struct candidate found = {*start, cost(start, sweep)};
        double before = INFINITY;
        for (int round = 0; round < ROUNDS && found.cost < before - 1; round++) {
            before = found.cost;
            for (size_t i = 0; i < TARE_COUNT(*ORDERS); i++)
                try_move(&found, ORDERS[order][i], sweep);
            try_without_parts(&found, sweep);
        }
        offer(best, &found.fit, found.cost);
    }
}

/* The right rounding leaves a smooth curve, whatever the other parts are. */
static double roughness(const struct tare_fit *fit, const struct tare_sweep *sweep)
{
    double sum = 0;
    for (const struct tare_knot *knot = sweep->knots + 2; knot < sweep->knots + sweep->count;
         knot++) {
        double middle = rounded(fit, knot[-1].request) - rounded(fit, knot[-2].request);
        double whole = rounded(fit, knot->request) - rounded(fit, knot[-2].request);
        double part = whole > 0 ? middle / whole : 0.5;
        double chord = (1 - part) * overhead(fit, knot - 2) + part * overhead(fit, knot);
        sum += loss((overhead(fit, knot - 1) - chord) / hypot(knot->error, knot[-1].error));
    }
    return sum;
}

/* Keeps the smoothest roundings, in order. */
static void rank_grain(struct candidate ranked[GRAINS_TRIED], double grain,
                       const struct tare_sweep *sweep)
{
    if (grain < sweep->resolution - 1)
        return;
    double cut = 0, nearest = grain;
    for (const struct tare_knot *knot = sweep->knots; knot < sweep->knots + sweep->count; knot++) {
        double rest = knot->request - floor(knot->request / grain + 1e-7) * grain;
        cut = fmax(cut, rest);
        nearest = fmin(nearest, rest);
    }
    /* Only an exact multiple tells truncating from rounding up. */
    for (int truncates = 0; truncates <= (nearest < 1) && cut >= 1; truncates++) {
        struct candidate next = {.fit = {.grain = grain, .cut = truncates * cut}};
        next.cost = roughness(&next.fit, sweep);
        for (size_t i = 0; i < GRAINS_TRIED && next.cost != ranked[i].cost; i++)
            if (next.cost < ranked[i].cost) {
                struct candidate displaced = ranked[i];
                ranked[i] = next;
                next = displaced;
            }
    }
}

/* The grains that timers have: round times, ticks of round rates, and prescaled ticks. */
static void rank_grains(struct candidate ranked[GRAINS_TRIED], const struct tare_sweep *sweep)
{
    static const double ROUND[] = {1, 1.25, 2, 2.5, 10.0 / 3, 4, 5, 8};
    for (int decade = 2; decade <= 7; decade++)
        for (size_t i = 0; i < TARE_COUNT(ROUND); i++)
            rank_grain(ranked, ROUND[i] * pow(10, decade), sweep);
    for (int bits = 0; bits <= 10; bits++) {
        rank_grain(ranked, ldexp(1e3, bits), sweep);
        rank_grain(ranked, ldexp(1e9 / 32768, bits), sweep);
        rank_grain(ranked, ldexp(sweep->resolution, bits), sweep);
    }
}

struct tare_fit tare_fit_find(const struct tare_sweep *sweep)
{
    struct candidate grains[GRAINS_TRIED], best = {.cost = INFINITY};
    for (size_t i = 0; i < GRAINS_TRIED; i++)
        grains[i] = best;
    rank_grains(grains, sweep);

    search_from(&best, &(struct tare_fit){0}, sweep);
    for (size_t i = 0; i < GRAINS_TRIED && isfinite(grains[i].cost); i++)
        search_from(&best, &grains[i].fit, sweep);
    return best.fit;
}
