#include "connection.h"

#include <stdlib.h>
#include <sys/param.h>
#include <time.h>

#include "descriptors.h"
#include "log.h"

#define FIRST_PAUSE_MS 50
#define LONGEST_PAUSE_MS 1000

static const struct tare_error OUT_OF_MEMORY = {.status = TARE_ERR_SYSTEM, .text = "out of memory"};

struct tare_connection {
    struct tare_connection_params params;
    struct tare_link *link;
    void *dialect;
    uv_timer_t timer; /* The pause between connections, then the dialect's. */
    uint64_t give_up_ms, pause_ms;
    int references; /* The timer, the link and a look-up. */
    bool under_way, waiting, ending;
    enum tare_kind broken_link; /* TARE_KIND_OTHER until the link breaks under the dialect. */
    struct tare_error failure;

    struct {
        struct tare_task task;
        char board[TARE_NAME_SIZE];
        struct tare_profile *profiles;
        size_t count;
    } look_up;
};

static struct tare_instant now(void)
{
    struct timespec raw, steered;
    clock_gettime(CLOCK_MONOTONIC_RAW, &raw);
    clock_gettime(CLOCK_MONOTONIC, &steered);
    return (struct tare_instant){raw.tv_sec * INT64_C(1000000000) + raw.tv_nsec,
                                 steered.tv_sec * INT64_C(1000000000) + steered.tv_nsec};
}

/* A board that never answered, or answered wrongly, would only do so again. So would a command
 * that ended before it got anywhere. */
static enum tare_remedy choose_remedy(const struct tare_connection *self)
{
    if (self->failure.status != TARE_ERR_LINK)
        return TARE_REMEDY_NONE;
    if (self->broken_link && (self->under_way || self->params.address.scheme != TARE_SCHEME_EXEC))
        return TARE_REMEDY_RECONNECT;
    return self->under_way ? TARE_REMEDY_RESET : TARE_REMEDY_NONE;
}

static void release(struct tare_connection *self)
{
    if (--self->references > 0)
        return;
    if (self->dialect)
        self->params.dialect->destroy(self->dialect);
    self->params.on_end(self->params.context,
                        self->failure.status == TARE_OK ? NULL : &self->failure,
                        choose_remedy(self));
    free(self);
}

static void on_timer_closed(uv_handle_t *timer)
{
    release(timer->data);
}

static void end(struct tare_connection *self, const struct tare_error *err)
{
    if (self->ending)
        return;
    self->ending = true;
    self->failure = err ? *err : (struct tare_error){.status = TARE_OK};
    uv_close((uv_handle_t *)&self->timer, on_timer_closed);
    if (self->link)
        tare_link_close(self->link);
}

static struct tare_error with_remark(const struct tare_link *link, struct tare_error err)
{
    char remark[256];
    tare_link_remark(link, remark, sizeof(remark));
    if (remark[0])
        tare_error_add(&err, "; %s", remark);
    return err;
}

/* What the dialect may ask for. */

static void host_send(void *context, const char *bytes, size_t count)
{
    struct tare_connection *self = context;
    if (!self->ending)
        tare_link_send(self->link, bytes, count);
}

static void on_dialect_timer(uv_timer_t *timer)
{
    struct tare_connection *self = timer->data;
    self->params.dialect->on_timer(self->dialect, now());
}

static void host_set_timer(void *context, uint32_t after_ms)
{
    struct tare_connection *self = context;
    uv_update_time(self->timer.loop); /* Other boards' work may have made this turn a long one. */
    if (!self->ending)
        uv_timer_start(&self->timer, on_dialect_timer, after_ms, 0);
}

static void host_progress(void *context, const char *stage, double fraction)
{
    struct tare_connection *self = context;
    self->under_way |= fraction > 0;
    self->params.on_progress(self->params.context, stage, fraction);
}

static enum tare_status read_profiles(struct tare_db *db, void *context, struct tare_error *err)
{
    struct tare_connection *self = context;
    const char *unit = self->params.guarded_unit;
    if (unit && tare_db_image_check(db, unit, self->look_up.board, self->params.stated, err))
        return err->status;
    if (self->params.job.kind != TARE_VERIFY)
        return TARE_OK;
    return tare_db_profiles_current(db, self->look_up.board, self->params.stated,
                                    self->params.job.origin, &self->look_up.profiles,
                                    &self->look_up.count, err);
}

static void on_profiles_read(void *context, const struct tare_error *err)
{
    struct tare_connection *self = context;
    struct tare_profile *profiles = self->look_up.profiles;
    self->look_up.profiles = NULL;
    if (err)
        end(self, err);
    if (!self->ending)
        self->params.dialect->on_profiles(self->dialect, profiles, self->look_up.count, now());
    free(profiles);
    release(self);
}

static void host_look_up(void *context, const char *board, const struct tare_build *build)
{
    struct tare_connection *self = context;
    TARE_TEXT_SET(self->look_up.board, board);
    *self->params.stated = *build;
    self->look_up.task =
        (struct tare_task){.work = read_profiles, .done = on_profiles_read, .context = self};
    self->references++;
    tare_store_read(self->params.store, &self->look_up.task);
}

/* A dialect tells only the kinds that take more than the status to tell. */
static enum tare_kind kind_of(const struct tare_connection *self, const struct tare_error *err)
{
    if (err->kind)
        return err->kind;
    if (err->status == TARE_ERR_LINK)
        return self->broken_link ? self->broken_link : TARE_KIND_BOARD_STOPPED;
    return err->status == TARE_ERR_BOARD ? TARE_KIND_BAD_REPLY : TARE_KIND_OTHER;
}

static void host_finish(void *context, struct tare_outcome *outcome, const struct tare_error *err)
{
    struct tare_connection *self = context;
    if (outcome) {
        *self->params.outcome = *outcome;
        *outcome = (struct tare_outcome){0};
    }
    if (err) {
        struct tare_error failure = with_remark(self->link, *err);
        failure.kind = kind_of(self, err);
        end(self, &failure);
    } else {
        end(self, NULL);
    }
}

/* What the link reports. */

static void on_open(void *context)
{
    struct tare_connection *self = context;
    const struct tare_dialect_host host = {
        self,         host_send,   host_set_timer,    host_progress,
        host_look_up, host_finish, self->params.image};
    self->dialect = self->params.dialect->start(&self->params.job, &host, now());
    if (!self->dialect)
        end(self, &OUT_OF_MEMORY);
}

static void on_bytes(void *context, const char *bytes, size_t count)
{
    struct tare_connection *self = context;
    self->params.dialect->on_bytes(self->dialect, bytes, count, now());
}

static void on_down(void *context, const struct tare_error *err)
{
    struct tare_connection *self = context;
    if (self->dialect) {
        self->broken_link = err->kind;
        self->params.dialect->on_hangup(self->dialect, err->text);
        end(self, err);
        return;
    }
    self->failure = with_remark(self->link, *err);
    bool may_pass = err->status == TARE_ERR_LINK || err->status == TARE_ERR_BUSY;
    if (may_pass && uv_now(self->timer.loop) < self->give_up_ms)
        tare_link_close(self->link);
    else
        end(self, &self->failure);
}

static void connect_link(uv_timer_t *timer);

static void on_closed(void *context)
{
    struct tare_connection *self = context;
    self->link = NULL;
    if (!self->ending) {
        uv_timer_start(&self->timer, connect_link, self->pause_ms, 0);
        self->pause_ms = MIN(2 * self->pause_ms, LONGEST_PAUSE_MS);
    }
    release(self);
}

static void connect_link(uv_timer_t *timer)
{
    struct tare_connection *self = timer->data;
    if (!tare_descriptors_available()) {
        if (!self->waiting)
            tare_log(TARE_LOG_WARNING, "a link has to wait: too many files are open");
        self->waiting = true;
        self->give_up_ms += LONGEST_PAUSE_MS; /* The link is not to blame. */
        uv_timer_start(timer, connect_link, LONGEST_PAUSE_MS, 0);
        return;
    }
    const struct tare_link_events events = {self, on_open, on_bytes, on_down, on_closed};
    self->link =
        tare_link_open(self->params.reaper, &self->params.address, self->params.job.baud, &events);
    if (self->link)
        self->references++;
    else
        end(self, &OUT_OF_MEMORY);
}

struct tare_connection *tare_connection_start(const struct tare_connection_params *params)
{
    struct tare_connection *self = calloc(1, sizeof(*self));
    if (!self)
        return NULL;
    uv_loop_t *loop = params->reaper->signal.loop;
    self->params = *params;
    self->give_up_ms = uv_now(loop) + params->timeout_ms;
    self->pause_ms = FIRST_PAUSE_MS;
    self->references = 1;
    self->timer.data = self;
    uv_timer_init(loop, &self->timer);
    uv_timer_start(&self->timer, connect_link, 0, 0);
    return self;
}

void tare_connection_stop(struct tare_connection *connection)
{
    const bool measuring = connection->dialect && !connection->ending;
    end(connection, &(struct tare_error){.status = TARE_ERR_CANCELLED, .text = "stopped"});
    if (measuring) /* It hands over what it has seen so far. */
        connection->params.dialect->on_hangup(connection->dialect, "stopped");
}
