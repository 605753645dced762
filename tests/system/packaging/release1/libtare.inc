/* What libtare.so.1 first offered. Programs rely on it: add lines, and change none. */
_Static_assert(TARE_OK == 0, "renumbered");
_Static_assert(TARE_ERR_FAILED == 1, "renumbered");
_Static_assert(TARE_ERR_INVALID == 2, "renumbered");
_Static_assert(TARE_ERR_NOT_FOUND == 3, "renumbered");
_Static_assert(TARE_ERR_REFUSED == 4, "renumbered");
_Static_assert(TARE_ERR_UNREACHABLE == 5, "renumbered");
_Static_assert(TARE_ERR_TIMEOUT == 6, "renumbered");
_Static_assert(TARE_ERR_CONFLICT == 7, "renumbered");
_Static_assert(TARE_ERR_TOO_LARGE == 8, "renumbered");
_Static_assert(TARE_ERR_PROTOCOL == 9, "renumbered");
_Static_assert(TARE_ERR_STOPPED == 10, "renumbered");
_Static_assert(TARE_ERR_SYSTEM == 11, "renumbered");
_Static_assert(TARE_ABSENT == 0, "renumbered");
_Static_assert(TARE_FLAG == 1, "renumbered");
_Static_assert(TARE_NUMBER == 2, "renumbered");
_Static_assert(TARE_TEXT == 3, "renumbered");
_Static_assert(TARE_LIST == 4, "renumbered");
_Static_assert(TARE_OBJECT == 5, "renumbered");
_Static_assert(TARE_WAIT_SET == 0, "renumbered");
_Static_assert(TARE_WAIT_SLEEP == 1, "renumbered");
_Static_assert(TARE_ADJUST_SET == 0, "renumbered");
_Static_assert(TARE_ADJUST_SLEEP == 1, "renumbered");
_Static_assert(TARE_ADJUST_CLOCK_START == 2, "renumbered");
_Static_assert(TARE_LANDING_IRQ == 0, "renumbered");
_Static_assert(TARE_LANDING_KERNEL == 1, "renumbered");
_Static_assert(TARE_LANDING_USER == 2, "renumbered");
_Static_assert(TARE_UNKNOWN == INT64_MIN, "renumbered");
const char *tare_version(void);
const char *tare_status_text(enum tare_status);
struct tare_value *tare_value_new(void);
struct tare_value *tare_value_new_list(void);
enum tare_status tare_value_parse(const char *, struct tare_value **);
struct tare_value *tare_value_copy(const struct tare_value *);
void tare_value_free(struct tare_value *);
char *tare_value_json(const struct tare_value *, bool);
const struct tare_value *tare_value_get(const struct tare_value *, const char *);
enum tare_type tare_value_type(const struct tare_value *, const char *);
const char *tare_value_text(const struct tare_value *, const char *, const char *);
int64_t tare_value_int(const struct tare_value *, const char *, int64_t);
double tare_value_number(const struct tare_value *, const char *, double);
bool tare_value_flag(const struct tare_value *, const char *);
size_t tare_value_count(const struct tare_value *, const char *);
const struct tare_value *tare_value_first(const struct tare_value *, const char *);
const struct tare_value *tare_value_next(const struct tare_value *);
const char *tare_value_key(const struct tare_value *);
enum tare_status tare_value_set(struct tare_value *, const char *, const struct tare_value *);
enum tare_status tare_value_set_text(struct tare_value *, const char *, const char *);
enum tare_status tare_value_set_int(struct tare_value *, const char *, int64_t);
enum tare_status tare_value_set_number(struct tare_value *, const char *, double);
enum tare_status tare_value_set_flag(struct tare_value *, const char *, bool);
enum tare_status tare_value_set_null(struct tare_value *, const char *);
enum tare_status tare_value_append(struct tare_value *, const char *, const struct tare_value *);
enum tare_status tare_value_append_text(struct tare_value *, const char *, const char *);
struct tare_client *tare_client_new(void);
void tare_client_free(struct tare_client *);
enum tare_status tare_client_set_url(struct tare_client *, const char *);
const char *tare_client_url(const struct tare_client *);
enum tare_status tare_client_set_token(struct tare_client *, const char *);
enum tare_status tare_client_set_token_file(struct tare_client *, const char *);
enum tare_status tare_client_set_ca_file(struct tare_client *, const char *);
void tare_client_set_timeout(struct tare_client *, uint32_t);
typedef bool tare_monitor(void *, uint64_t, uint64_t);
void tare_client_set_monitor(struct tare_client *, tare_monitor *, void *);
const char *tare_client_error(const struct tare_client *);
const struct tare_value *tare_client_problem(const struct tare_client *);
enum tare_status tare_profile_get(struct tare_client *, const char *, const char *, const char *,
    struct tare_profile **);
enum tare_status tare_profile_find(struct tare_client *, const char *, const char *,
    const struct tare_value *, struct tare_profile **);
enum tare_status tare_profile_refresh(struct tare_client *, struct tare_profile **, bool *);
enum tare_status tare_profile_parse(const char *, struct tare_profile **, const char **);
enum tare_status tare_profile_from_value(const struct tare_value *, struct tare_profile **,
    const char **);
void tare_profile_free(struct tare_profile *);
const char *tare_profile_board(const struct tare_profile *);
const char *tare_profile_clock(const struct tare_profile *);
const char *tare_profile_status(const struct tare_profile *);
const char *tare_profile_health(const struct tare_profile *);
const char *tare_profile_origin(const struct tare_profile *);
const char *tare_profile_build(const struct tare_profile *);
const char *tare_profile_fact(const struct tare_profile *, const char *);
int64_t tare_profile_revision(const struct tare_profile *);
int64_t tare_profile_clock_hz(const struct tare_profile *);
int64_t tare_profile_tick_ns(const struct tare_profile *);
int64_t tare_profile_adjust(const struct tare_profile *, enum tare_adjust);
int64_t tare_profile_adjust_lone(const struct tare_profile *, enum tare_adjust);
int64_t tare_profile_floor_ns(const struct tare_profile *, enum tare_wait);
int64_t tare_profile_overhead_ns(const struct tare_profile *, enum tare_landing);
const struct tare_value *tare_profile_value(const struct tare_profile *);
enum tare_status tare_board_list(struct tare_client *, struct tare_value **);
enum tare_status tare_board_get(struct tare_client *, const char *, struct tare_value **);
const char *tare_board_default_clock(const struct tare_value *);
enum tare_status tare_profile_history(struct tare_client *, const char *, const char *,
    const struct tare_value *, struct tare_value **);
enum tare_status tare_profile_pin(struct tare_client *, const char *, const char *, int64_t,
    struct tare_value **);
enum tare_status tare_profile_unpin(struct tare_client *, const char *, const char *,
    const char *, struct tare_value **);
enum tare_status tare_unit_list(struct tare_client *, struct tare_value **);
enum tare_status tare_unit_get(struct tare_client *, const char *, struct tare_value **);
enum tare_status tare_unit_add(struct tare_client *, const struct tare_value *,
    struct tare_value **);
enum tare_status tare_unit_change(struct tare_client *, const char *, const struct tare_value *,
    struct tare_value **);
enum tare_status tare_unit_remove(struct tare_client *, const char *);
enum tare_status tare_port_list(struct tare_client *, struct tare_value **);
typedef bool tare_sink(void *, const void *, size_t);
enum tare_status tare_run_start(struct tare_client *, const char *, const struct tare_value *,
    struct tare_value **);
enum tare_status tare_run_get(struct tare_client *, int64_t, struct tare_value **);
enum tare_status tare_run_list(struct tare_client *, const struct tare_value *,
    struct tare_value **);
enum tare_status tare_run_cancel(struct tare_client *, int64_t, struct tare_value **);
bool tare_run_ended(const struct tare_value *);
enum tare_status tare_run_wait(struct tare_client *, int64_t, uint32_t, struct tare_value **);
enum tare_status tare_run_samples(struct tare_client *, int64_t, struct tare_value **);
enum tare_status tare_run_samples_csv(struct tare_client *, int64_t, tare_sink *, void *);
enum tare_status tare_run_original(struct tare_client *, int64_t, tare_sink *, void *);
enum tare_status tare_import_file(struct tare_client *, const char *, const struct tare_value *,
    struct tare_value **);
enum tare_status tare_import_fd(struct tare_client *, int, const struct tare_value *,
    struct tare_value **);
enum tare_status tare_service_status(struct tare_client *, struct tare_value **);
enum tare_status tare_service_backup(struct tare_client *, const char *, struct tare_value **);
enum tare_status tare_service_metrics(struct tare_client *, tare_sink *, void *);
enum tare_status tare_service_openapi(struct tare_client *, struct tare_value **);
typedef bool tare_listener(void *, const char *, const struct tare_value *);
enum tare_status tare_service_follow(struct tare_client *, tare_listener *, void *);
enum tare_status tare_service_request(struct tare_client *, const char *, const char *,
    const struct tare_value *, const struct tare_value *, struct tare_value **);
