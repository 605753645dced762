/* Each part of a law is proposed from single knots, polished by least squares with weights that
 * shun outliers, and kept only if it gains more than its price. */
#include "model_fit.h"

#include <math.h>

#include "status.h"

#define TAIL 4.0   /* Errors follow Student's t with this many degrees of freedom. */
#define PRICE 10.0 /* Of one more figure, in log likelihood. */
#define ROUNDS 3
#define POLISHES 6
#define GRAINS_TRIED 3
#define THRESHOLD_MAX 1e7 /* Nothing spins for longer. */

static double rounded(const struct tare_law *law, double request)
{
    if (law->grain == 0)
        return request;
    double grains = request / law->grain;
    return law->cut ? floor(grains + 1e-7) * law->grain + law->cut
                    : ceil(grains - 1e-7) * law->grain;
}

double tare_law_late(const struct tare_law *law, double request, enum tare_path *path)
{
    double wait = request + law->spin_fixed;
    *path = TARE_SPINNING;
    if (request >= law->threshold) {
        wait = rounded(law, request);
        double extra = law->share * (wait - law->grain);
        *path = law->cap && extra > law->cap ? TARE_CAPPED : TARE_BELOW_CAP;
        wait += law->fixed + (*path == TARE_CAPPED ? law->cap : extra);
    }
    if (law->floor && wait < law->floor) {
        *path = TARE_ON_FLOOR;
        wait = law->floor;
    }
    return wait - request;
}

static double loss(double errors)
{
    return (TAIL + 1) / 2 * log1p(errors * errors / TAIL);
}

/* A part must decide two requests at least, and move them by an amount that matters. */
static bool is_material(const struct tare_law *law, const struct tare_sweep *sweep,
                        const size_t decided[])
{
    double least = fmax(1.5 * sweep->resolution, 0.05 * fabs(law->fixed));
    double reach = law->share * sweep->knots[sweep->count - 2].request;
    return decided[TARE_BELOW_CAP] >= 2 && (!law->floor || decided[TARE_ON_FLOOR] >= 2) &&
           (!law->share || reach > least) &&
           (!law->cap || (decided[TARE_CAPPED] >= 2 && law->cap > least)) &&
           (!law->threshold || (decided[TARE_SPINNING] >= 2 && law->threshold <= THRESHOLD_MAX &&
                                law->fixed - law->spin_fixed > fmax(least, law->fixed / 4)));
}

static double cost(const struct tare_law *law, const struct tare_sweep *sweep)
{
    size_t decided[TARE_CAPPED + 1] = {0};
    double sum =
        PRICE * (!!law->floor + !!law->share + !!law->cap + !!law->grain + 2 * !!law->threshold);
    for (const struct tare_knot *knot = sweep->knots; knot < sweep->knots + sweep->count; knot++) {
        enum tare_path path;
        sum += loss((knot->late - tare_law_late(law, knot->request, &path)) / knot->error);
        decided[path]++;
    }
    return is_material(law, sweep, decided) ? sum : INFINITY;
}

/* How much a request's lateness moves with one of the law's figures. */
static double leverage(const struct tare_law *law, const double *figure, enum tare_path path,
                       double request)
{
    if (figure == &law->share)
        return path == TARE_BELOW_CAP ? rounded(law, request) - law->grain : 0;
    if (figure == &law->fixed)
        return path >= TARE_BELOW_CAP;
    return path == (figure == &law->floor ? TARE_ON_FLOOR
                    : figure == &law->cap ? TARE_CAPPED
                                          : TARE_SPINNING);
}

static void polish_figure(struct tare_law *law, double *figure, const struct tare_sweep *sweep)
{
    double pull = 0, stiffness = 0;
    for (const struct tare_knot *knot = sweep->knots; knot < sweep->knots + sweep->count; knot++) {
        enum tare_path path;
        double miss = knot->late - tare_law_late(law, knot->request, &path);
        double lever = leverage(law, figure, path, knot->request);
        double weight = lever / (TAIL * knot->error * knot->error + miss * miss);
        pull += weight * miss;
        stiffness += weight * lever;
    }
    if (stiffness > 0)
        *figure += pull / stiffness;
}

static void polish(struct tare_law *law, const struct tare_sweep *sweep)
{
    for (int i = 0; i < POLISHES; i++) {
        polish_figure(law, &law->fixed, sweep);
        if (law->threshold)
            polish_figure(law, &law->spin_fixed, sweep);
        double *optional[] = {&law->share, &law->cap, &law->floor};
        for (size_t part = 0; part < TARE_COUNT(optional); part++)
            if (*optional[part])
                polish_figure(law, optional[part], sweep);
    }
}

/* A move changes the law so that it passes through a knot, which is never the first. */
typedef void move(struct tare_law *law, const struct tare_knot *knot);

/* The lateness that the rounding leaves unexplained. */
static double overhead(const struct tare_law *law, const struct tare_knot *knot)
{
    return knot->late + knot->request - rounded(law, knot->request);
}

static void move_fixed(struct tare_law *law, const struct tare_knot *knot)
{
    enum tare_path path;
    law->fixed += knot->late - tare_law_late(law, knot->request, &path);
}

static void move_floor(struct tare_law *law, const struct tare_knot *knot)
{
    law->floor = knot[-1].request + knot[-1].late;
}

static void move_share(struct tare_law *law, const struct tare_knot *knot)
{
    double beyond = rounded(law, knot->request) - law->grain;
    law->share = beyond > 0 ? (overhead(law, knot) - law->fixed) / beyond : 0;
}

static void move_line(struct tare_law *law, const struct tare_knot *knot)
{
    double run = rounded(law, knot->request) - rounded(law, knot[-1].request);
    law->share = run > 0 ? (overhead(law, knot) - overhead(law, knot - 1)) / run : 0;
    move_fixed(law, knot);
}

static void move_cap(struct tare_law *law, const struct tare_knot *knot)
{
    law->cap = law->share ? overhead(law, knot) - law->fixed : 0;
}

static void move_knee(struct tare_law *law, const struct tare_knot *knot)
{
    move_share(law, knot);
    move_cap(law, knot);
}

static void move_threshold(struct tare_law *law, const struct tare_knot *knot)
{
    law->threshold = knot->request;
    law->spin_fixed = knot[-1].late;
    move_fixed(law, knot);
}

struct candidate {
    struct tare_law law;
    double cost;
};

static void offer(struct candidate *best, const struct tare_law *law, double its_cost)
{
    if (its_cost < best->cost)
        *best = (struct candidate){*law, its_cost};
}

static void offer_polished(struct candidate *best, struct tare_law law,
                           const struct tare_sweep *sweep)
{
    polish(&law, sweep);
    offer(best, &law, cost(&law, sweep));
}

static void try_move(struct candidate *best, move *change, const struct tare_sweep *sweep)
{
    struct candidate moved = {.cost = INFINITY};
    for (size_t i = 1; i < sweep->count; i++) {
        if (!sweep->knots[i].spaced)
            continue;
        struct tare_law law = best->law;
        change(&law, &sweep->knots[i]);
        offer(&moved, &law, cost(&law, sweep));
    }
    if (isfinite(moved.cost))
        offer_polished(best, moved.law, sweep);
}

static void try_without_parts(struct candidate *best, const struct tare_sweep *sweep)
{
    struct tare_law law;
    double *parts[] = {&law.threshold, &law.floor, &law.cap, &law.share};
    for (size_t i = 0; i < TARE_COUNT(parts); i++) {
        law = best->law;
        if (!*parts[i])
            continue;
        *parts[i] = 0;
        law.cap = law.share ? law.cap : 0;
        offer_polished(best, law, sweep);
    }
}

/* A step and a ramp can each stand in for the other once it is there, so each gets to go first. */
static void search_from(struct candidate *best, const struct tare_law *start,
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
        offer(best, &found.law, found.cost);
    }
}

/* The right rounding leaves a smooth curve, whatever the other parts are. */
static double roughness(const struct tare_law *law, const struct tare_sweep *sweep)
{
    double sum = 0;
    for (const struct tare_knot *knot = sweep->knots + 2; knot < sweep->knots + sweep->count;
         knot++) {
        double middle = rounded(law, knot[-1].request) - rounded(law, knot[-2].request);
        double whole = rounded(law, knot->request) - rounded(law, knot[-2].request);
        double part = whole > 0 ? middle / whole : 0.5;
        double chord = (1 - part) * overhead(law, knot - 2) + part * overhead(law, knot);
        sum += loss((overhead(law, knot - 1) - chord) / hypot(knot->error, knot[-1].error));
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
        struct candidate next = {.law = {.grain = grain, .cut = truncates * cut}};
        next.cost = roughness(&next.law, sweep);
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

struct tare_law tare_law_find(const struct tare_sweep *sweep)
{
    struct candidate grains[GRAINS_TRIED], best = {.cost = INFINITY};
    for (size_t i = 0; i < GRAINS_TRIED; i++)
        grains[i] = best;
    rank_grains(grains, sweep);

    search_from(&best, &(struct tare_law){0}, sweep);
    for (size_t i = 0; i < GRAINS_TRIED && isfinite(grains[i].cost); i++)
        search_from(&best, &grains[i].law, sweep);
    return best.law;
}
