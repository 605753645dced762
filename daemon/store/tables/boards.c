/* The current profiles of a board's clock, in the order of preference. */
#include "catalog.h"
#include "revisions.h"

/* SQLite uses no index for a term that may be switched off, so the narrowest one is spelled out. */
#define SELECT_RANKED(term)                                                        \
    "SELECT id FROM heads AS h CROSS JOIN profiles ON id = current"                \
    " WHERE h.board = ?1 AND h.clock = ?2 AND " term " AND ?4 IN ('', h.origin)"   \
    " ORDER BY pinned DESC, status = 'verified' DESC, h.origin = 'hardware' DESC," \
    " h.origin = 'host' DESC, h.origin = 'simulator' DESC, revision DESC"

static struct tare_row select_ranked(struct tare_db *db, const struct tare_profile_filter *filter,
                                     const char *facts)
{
    if (*facts)
        return tare_sql_query(db,
                              SELECT_RANKED("h.build IN (SELECT build FROM builds WHERE board = ?1"
                                            " AND ?3 IN ('', build) AND has_lines(facts, ?5))"),
                              VALUES(FILTER_VALUES(filter), TEXT(facts)));
    return tare_sql_query(db, *filter->build ? SELECT_RANKED("h.build = ?3") : SELECT_RANKED("1"),
                          VALUES(FILTER_VALUES(filter)));
}

enum tare_status tare_db_profile_best(struct tare_db *db, const struct tare_profile_filter *filter,
                                      struct tare_profile *profile, struct tare_error *err)
{
    const char *sql =
        *filter->build ? SELECT_RANKED("h.build = ?3") " LIMIT 1" : SELECT_RANKED("1") " LIMIT 1";
    return tare_revision_found(db, tare_sql_int(db, sql, VALUES(FILTER_VALUES(filter))), filter,
                               profile, err);
}

enum tare_status tare_db_profiles_visit(struct tare_db *db,
                                        const struct tare_profile_filter *filter, const char *facts,
                                        tare_profile_visitor *visit, void *context,
                                        struct tare_error *err)
{
    struct tare_profile profile;
    char clock[TARE_NAME_SIZE] = "";
    const struct tare_profile_filter each = {filter->board, clock, filter->build, filter->origin};
    while (!*filter->clock && tare_db_clock_next(db, filter->board, clock)) {
        if (tare_db_profiles_visit(db, &each, facts, visit, context, err))
            return err->status;
    }
    for (struct tare_row row = select_ranked(db, filter, facts); tare_row_next(&row);) {
        if (tare_revision_found(db, tare_row_int(&row), filter, &profile, err) ||
            visit(context, &profile, err))
            return err->status;
    }
    return tare_sql_status(db, err);
}
