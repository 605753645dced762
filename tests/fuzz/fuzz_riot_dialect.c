/* Whatever a board prints, and however slowly, the run finishes exactly once. */
#include "dialect.h"
#include "support.h"

struct host {
    int finishes;
    bool timer_set;
};

static void send(void *context, const char *bytes, size_t count)
{
    REQUIRE(!((struct host *)context)->finishes && bytes[count - 1] == '\n');
}

static void set_timer(void *context, uint32_t after_ms)
{
    REQUIRE(after_ms <= 1000);
    ((struct host *)context)->timer_set = true;
}

static void progress(void *context, const char *stage, double fraction)
{
    REQUIRE(!((struct host *)context)->finishes && *stage && fraction > 0 && fraction < 1);
}

static void finish(void *context, struct tare_outcome *outcome, const struct tare_error *err)
{
    ((struct host *)context)->finishes++;
    if (err)
        REQUIRE(*err->text && outcome->result_count == 0);
    else
        fuzz_check_outcome(outcome);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct tare_dialect *dialect = &tare_dialect_riot;
    struct host host = {0};
    const struct tare_dialect_host calls = {&host, send, set_timer, progress, NULL, finish, NULL};
    const struct tare_job named = {.board = "demo-board"}, unnamed = {0};
    struct tare_instant now = {0};
    void *session = dialect->start(size % 2 ? &named : &unnamed, &calls, now);
    const size_t step = 1 + size % 61;
    const bool hangs_up = size % 3 == 0;
    for (size_t at = 0; !host.finishes && (at < size || !hangs_up); at += step) {
        if (at < size)
            dialect->on_bytes(session, (const char *)data + at, size - at < step ? size - at : step,
                              now);
        now.raw_ns += at < size ? 20000000 : 5000000000;
        if (host.finishes)
            break;
        REQUIRE(host.timer_set);
        host.timer_set = false;
        dialect->on_timer(session, now);
    }
    if (!host.finishes)
        dialect->on_hangup(session, "end of input");
    REQUIRE(host.finishes == 1);
    dialect->destroy(session);
    return 0;
}
