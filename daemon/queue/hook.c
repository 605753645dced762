#include "hook.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "descriptors.h"
#include "log.h"
#include "ports.h"
#include "tail.h"

#define PORT_TIMEOUT_MS 5000
#define PAUSE_MS 200
#define SETTINGS_MAX 9

struct tare_hook_call {
    struct tare_hook_params params;
    struct tare_address address;
    bool has_address;
    uv_timer_t timer;
    uint64_t started_ms;
    struct tare_child *child;
    int references; /* The timer, the search and the child. */
    bool done, stopped, waiting;
    struct tare_tail output, errors;

    uv_work_t search; /* For the device behind the link. Its thread writes the next two. */
    char port[PATH_MAX];
    struct tare_error port_error;
};

static void release(void *context)
{
    struct tare_hook_call *self = context;
    if (--self->references > 0)
        return;
    struct tare_hook_params params = self->params;
    free(self);
    params.on_closed(params.context);
}

static uint64_t elapsed_ms(const struct tare_hook_call *self)
{
    return uv_now(self->timer.loop) - self->started_ms;
}

static void log_tail(FILE *log, const struct tare_tail *tail)
{
    if (tail->cut)
        fputs("  [...]\n", log);
    char line[TARE_TAIL_SIZE + 1];
    for (size_t offset = 0; tare_tail_line(tail, &offset, line, sizeof(line));)
        fprintf(log, "  %s\n", line);
}

static void write_log(struct tare_hook_call *self, const char *how)
{
    self->done = true;
    fprintf(self->params.log, "%s hook: %s\n", tare_hook_names[self->params.hook], how);
    log_tail(self->params.log, &self->output);
    log_tail(self->params.log, &self->errors);
}

static void finish(struct tare_hook_call *self, bool succeeded, const char *how)
{
    if (self->done)
        return;
    uv_timer_stop(&self->timer);
    write_log(self, how);
    char line[240];
    tare_tail_last_line(self->errors.count ? &self->errors : &self->output, line, sizeof(line));
    struct tare_error err;
    tare_fail_as(&err, TARE_KIND_ACQUIRE_HOOK + self->params.hook, TARE_ERR_SYSTEM,
                 "the %s hook %s%s%s", tare_hook_names[self->params.hook], how, line[0] ? ": " : "",
                 line);
    self->params.on_done(self->params.context, succeeded ? NULL : &err);
}

static void fail_to_start(struct tare_hook_call *self, const char *cause)
{
    char how[400];
    snprintf(how, sizeof(how), "was not run: %.380s", cause);
    finish(self, false, how);
}

static void on_output(void *context, int fd, const char *bytes, size_t count)
{
    struct tare_hook_call *self = context;
    tare_tail_add(fd == STDOUT_FILENO ? &self->output : &self->errors, bytes, count);
}

static void on_command_exit(void *context, bool succeeded, const char *how)
{
    finish(context, succeeded, how);
}

static void on_overdue(uv_timer_t *timer)
{
    struct tare_hook_call *self = timer->data;
    char how[64];
    snprintf(how, sizeof(how), "timed out after %" PRIu32 " s", self->params.unit->hook_timeout_s);
    finish(self, false, how);
}

struct settings {
    char texts[SETTINGS_MAX][TARE_ADDRESS_SIZE + sizeof "TARE_ADDRESS="];
    char *items[SETTINGS_MAX + 1];
    size_t count;
};

TARE_PRINTF(2) static void set(struct settings *settings, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = settings->texts[settings->count];
    vsnprintf(text, sizeof *settings->texts, format, arguments);
    settings->items[settings->count++] = text;
    va_end(arguments);
}

/* What does not apply is set to nothing, so that no value of the daemon's own shows through. */
static void fill_settings(const struct tare_hook_call *self, struct settings *settings)
{
    const struct tare_hook_params *params = &self->params;
    set(settings, "TARE_HOOK=%s", tare_hook_names[params->hook]);
    set(settings, "TARE_UNIT=%s", params->unit->name);
    set(settings, "TARE_BOARD=%s", params->unit->board);
    set(settings, "TARE_RUN=%" PRId64, params->run->id);
    set(settings, "TARE_IMAGE=%s", params->run->request.flash);
    set(settings, "TARE_LINK=%s", params->link);
    set(settings, "TARE_BAUD=%" PRIu32, params->baud);
    set(settings, "TARE_PORT=%s", self->port);
    if (self->has_address && self->address.port)
        set(settings, "TARE_ADDRESS=%s", strchr(params->link, ':') + 1);
    else
        set(settings, "TARE_ADDRESS=");
}

static void begin(uv_timer_t *timer);

static void wait_for_resources(struct tare_hook_call *self, const char *cause)
{
    const struct tare_hook_params *params = &self->params;
    struct tare_error err;
    tare_fail_as(&err, TARE_KIND_ACQUIRE_HOOK + params->hook, TARE_ERR_BUSY,
                 "the %s hook has to wait: %s", tare_hook_names[params->hook], cause);
    if (!self->waiting)
        tare_log(TARE_LOG_WARNING, "unit %s: %s", params->unit->name, err.text);
    self->waiting = true;
    if (*params->shutting_down)
        params->on_done(params->context, &err);
    else
        uv_timer_start(&self->timer, begin, PAUSE_MS, 0);
}

static void run_command(struct tare_hook_call *self)
{
    const struct tare_hook_params *params = &self->params;
    const struct tare_child_events events = {self, on_output, on_command_exit, release};
    struct settings settings = {0};
    struct tare_error err;
    fill_settings(self, &settings);
    const enum tare_status status =
        tare_child_start(params->reaper, params->unit->hooks[params->hook], settings.items, false,
                         &events, &self->child, &err);
    if (status != TARE_OK) {
        (status == TARE_ERR_BUSY ? wait_for_resources : fail_to_start)(self, err.text);
        return;
    }
    self->references++;
    uv_timer_start(&self->timer, on_overdue, params->unit->hook_timeout_s * UINT64_C(1000), 0);
}

static void find_port(uv_work_t *search)
{
    struct tare_hook_call *self = search->data;
    self->port_error.status = tare_tty_find(&self->address, self->port, &self->port_error);
}

/* Flashing tools ignore port locks, so check for them. An absent port is fine: a debugger needs
 * none, and the hook may be what brings it back. */
static void check_port(struct tare_hook_call *self)
{
    enum tare_status status = self->port_error.status;
    bool touches_board =
        self->params.hook == TARE_HOOK_FLASH || self->params.hook == TARE_HOOK_RESET;
    bool busy = status == TARE_ERR_BUSY && touches_board;
    bool awaited = status == TARE_ERR_LINK && self->params.await_port;
    if ((busy || awaited) && elapsed_ms(self) < PORT_TIMEOUT_MS)
        uv_timer_start(&self->timer, begin, PAUSE_MS, 0);
    else if (busy || (status == TARE_ERR_CONFLICT && touches_board))
        fail_to_start(self, self->port_error.text);
    else
        run_command(self);
}

static void on_port_found(uv_work_t *search, int error)
{
    (void)error;
    struct tare_hook_call *self = search->data;
    if (!self->stopped)
        check_port(self);
    release(self);
}

static void begin(uv_timer_t *timer)
{
    struct tare_hook_call *self = timer->data;
    enum tare_scheme scheme = self->address.scheme;
    if (!tare_descriptors_available()) {
        wait_for_resources(self, "too many files are open");
    } else if (self->has_address && (scheme == TARE_SCHEME_SERIAL || scheme == TARE_SCHEME_USB)) {
        self->references++;
        uv_queue_work(timer->loop, &self->search, find_port, on_port_found);
    } else {
        run_command(self);
    }
}

struct tare_hook_call *tare_hook_start(const struct tare_hook_params *params)
{
    struct tare_hook_call *self = calloc(1, sizeof(*self));
    if (!self)
        return NULL;
    uv_loop_t *loop = params->reaper->signal.loop;
    self->params = *params;
    self->has_address = tare_address_parse(params->link, &self->address, NULL) == TARE_OK;
    self->started_ms = uv_now(loop);
    self->references = 1;
    self->timer.data = self->search.data = self;
    uv_timer_init(loop, &self->timer);
    uv_timer_start(&self->timer, begin, 0, 0);
    return self;
}

bool tare_hook_printed_link(const struct tare_hook_call *call, char link[TARE_ADDRESS_SIZE])
{
    bool found = false;
    char line[TARE_ADDRESS_SIZE];
    for (size_t offset = 0; tare_tail_line(&call->output, &offset, line, sizeof(line));) {
        if (tare_address_has_scheme(line)) {
            tare_text_copy(link, TARE_ADDRESS_SIZE, line);
            found = true;
        }
    }
    return found;
}

static void on_timer_closed(uv_handle_t *timer)
{
    release(timer->data);
}

void tare_hook_stop(struct tare_hook_call *call)
{
    if (call->stopped)
        return;
    call->stopped = true;
    if (!call->done)
        write_log(call, "was stopped");
    if (call->child)
        tare_child_stop(call->child);
    uv_close((uv_handle_t *)&call->timer, on_timer_closed);
}
