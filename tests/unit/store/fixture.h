/* A database in memory, with units a and b, and runs that end as a test wants them to. */
#ifndef TARE_FIXTURE_H
#define TARE_FIXTURE_H

#include "catalog.h"
#include "unit.h"

#define assert_ok(call) assert_int_equal(call, TARE_OK)
#define DB_TEST(test) cmocka_unit_test_setup_teardown(test, open_database, close_database)

int open_database(void **state);
int close_database(void **state);

/** A verified result for mega's usec clock, whose overheads lie one tick above its constants. */
struct tare_profile result_of(int64_t set, int64_t sleep);
struct tare_profile early_result_of(int64_t set, int64_t sleep);
/** Rejected for a fault of the service itself. */
struct tare_profile faulty_result(void);

int64_t queue_run(struct tare_db *db, const char *unit, enum tare_run_kind kind);
/** 0 if there is nothing to claim. */
int64_t claim_run(struct tare_db *db);
/** Queues, claims and finishes a run with this result and one sample. */
int64_t complete_run(struct tare_db *db, const char *unit, enum tare_run_kind kind,
                     struct tare_profile result);
int64_t import_result(struct tare_db *db, struct tare_profile result, int64_t paired_run);

struct tare_run run_of(struct tare_db *db, int64_t id);
struct tare_profile best_profile(struct tare_db *db);

#endif
