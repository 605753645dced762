#include "probe_identity.h"

#include <string.h>

#include "plan.h"

#define HZ_MAX 1000000000

void probe_identity_init(struct probe_identity *identity)
{
    identity->board[0] = '\0';
    tare_build_init(&identity->build);
    probe_identity_restart(identity);
}

void probe_identity_restart(struct probe_identity *identity)
{
    identity->clock_count = identity->unknown_lines = 0;
}

bool probe_identity_is_complete(const struct probe_identity *identity, uint32_t lines)
{
    size_t board_lines = identity->board[0] != '\0';
    return lines ==
           board_lines + identity->build.count + identity->clock_count + identity->unknown_lines;
}

static enum tare_status take_name(char *name, const char *what, const char *text,
                                  struct tare_error *err)
{
    if (tare_name_check(what, text, err) != TARE_OK)
        return tare_fail(err, TARE_ERR_BOARD, "the probe is built wrongly: %s", err->text);
    tare_text_copy(name, TARE_NAME_SIZE, text);
    return TARE_OK;
}

static enum tare_status take_fact(struct tare_build *build, const char *text,
                                  struct tare_error *err)
{
    char key[2 * TARE_LABEL_SIZE];
    size_t length = strcspn(text, "=");
    tare_text_copy(key, length < sizeof key ? length + 1 : sizeof key, text);
    if (tare_build_set(build, key, text + length + (text[length] == '='), err) != TARE_OK)
        return tare_fail(err, TARE_ERR_BOARD, "the probe states a bad build fact: %s", err->text);
    return TARE_OK;
}

static enum tare_status take_clock(struct probe_identity *identity, struct tare_wire_line *line,
                                   struct tare_error *err)
{
    enum {
        HZ,
        TICK,
        WATCH_HZ,
        WATCH_TICK,
        SLACK,
        ABLE,
        COLD_BITS,
        SET,
        SLEEP,
        START,
        FIELDS
    };
    uint32_t field[FIELDS];
    bool valid = tare_wire_take_numbers(line, field, FIELDS) && field[COLD_BITS] <= 32;
    for (int i = HZ; valid && i <= WATCH_TICK; i++)
        valid = field[i] > 0 && field[i] <= HZ_MAX;
    if (!valid)
        return tare_fail(err, TARE_ERR_BOARD, "the probe describes a clock wrongly");
    if (identity->clock_count == PROBE_CLOCKS_MAX)
        return tare_fail(err, TARE_ERR_BOARD, "the probe has more than %d clocks",
                         PROBE_CLOCKS_MAX);

    struct tare_study_clock *clock = &identity->clocks[identity->clock_count];
    *clock = (struct tare_study_clock){
        .index = (uint32_t)identity->clock_count++,
        .timebase = {field[HZ], field[TICK], field[WATCH_TICK], field[SLACK]},
        .watch_hz = field[WATCH_HZ],
        .abilities = field[ABLE],
        .cold_bits = field[COLD_BITS],
        .baked = {field[SET], field[SLEEP], field[START]},
    };
    char name[2 * TARE_NAME_SIZE]; /* A later release may add to the line. */
    TARE_TEXT_SET(name, line->rest);
    name[strcspn(name, " ")] = '\0';
    uint32_t counter[2];
    if (clock->abilities & (TARE_CAN_PRECISE | TARE_CAN_PRECISE_SET)) {
        if (!tare_wire_take_word(line, name) || !tare_wire_take_numbers(line, counter, 2) ||
            counter[0] == 0 || counter[1] < 16 || field[HZ] != 1000000)
            return tare_fail(err, TARE_ERR_BOARD,
                             "the probe describes precise waits wrongly: they need a counter, and "
                             "a clock whose unit is 1 µs");
        clock->counter_hz = counter[0];
        clock->counter_bits = counter[1];
        tare_wire_take_number(line, &clock->most_lead_set);
    }
    for (uint32_t i = 0; i < clock->index; i++)
        if (strcmp(identity->clocks[i].name, name) == 0)
            return tare_fail(err, TARE_ERR_BOARD, "the probe has two clocks named %s", name);
    const bool precise = identity->clocks->probe_has_precise || clock->counter_hz;
    for (uint32_t i = 0; i <= clock->index; i++)
        identity->clocks[i].probe_has_precise = precise;
    return take_name(clock->name, "clock", name, err);
}

enum tare_status probe_identity_take(struct probe_identity *identity, struct tare_wire_line *line,
                                     struct tare_error *err)
{
    if (tare_wire_take_word(line, "board"))
        return take_name(identity->board, "board", line->rest, err);
    if (tare_wire_take_word(line, "fact"))
        return take_fact(&identity->build, line->rest, err);
    if (tare_wire_take_word(line, "clock"))
        return take_clock(identity, line, err);
    identity->unknown_lines++;
    return TARE_OK;
}

enum tare_status probe_identity_select(struct probe_identity *identity, const char *name,
                                       struct tare_error *err)
{
    char known[256] = "";
    for (size_t i = 0; i < identity->clock_count; i++) {
        const struct tare_study_clock *clock = &identity->clocks[i];
        if (strcmp(clock->name, *name ? name : TARE_DEFAULT_CLOCK) == 0 ||
            (!*name && identity->clock_count == 1)) {
            identity->clocks[0] = *clock;
            identity->clock_count = 1;
            return TARE_OK;
        }
        tare_text_format(known, sizeof known, "%s%s%s", known, i ? ", " : "", clock->name);
    }
    if (*name)
        return tare_fail(err, TARE_ERR_NOT_FOUND, "%s has no clock named %s; it has %s",
                         identity->board, name, known);
    return tare_fail(err, TARE_ERR_INVALID, "choose one of %s's clocks with --clock: %s",
                     identity->board, known);
}
