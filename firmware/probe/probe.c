/* The probe's requests and replies. */
#include "tare_probe.h"

#include <stddef.h>

#include "measure.h"
#include "wire.h"

#ifdef TARE_PROBE_HAS_PRECISE
#include "tare_precise_defaults.h"
#endif

#if __has_include("tare_facts.h")
#include "tare_facts.h"
#else
#define TARE_BUILD_FACTS ""
#endif

/* An AVR copies ordinary constants to RAM, and a list of modules can be long. */
#ifdef __AVR__
#include <avr/pgmspace.h>
static const char build_facts[] PROGMEM = TARE_BUILD_FACTS;
#define TARE_BUILD_FACT_BYTE(at) ((char)pgm_read_byte(at))
#else
static const char build_facts[] = TARE_BUILD_FACTS;
#define TARE_BUILD_FACT_BYTE(at) (*(at))
#endif

static void put(void *unused, char byte)
{
    (void)unused;
    tare_port_put(byte);
}

static struct tare_wire_writer out = {.put = put};
static struct tare_probe_clock selected;
static struct tare_probe_adjust trial_adjust;
static uint32_t trial_leads[2];
static uint32_t selected_by; /* The nonce of the run that chose them. */

/* A request has been read before its samples are taken, so the two share their RAM. */
static union {
    struct {
        char text[TARE_WIRE_REQUEST_SIZE];
        uint32_t numbers[8];
    };
    uint32_t elapsed[TARE_PLAN_CHUNK];
} scratch;

static void begin(const char *verb)
{
    tare_wire_begin(&out, TARE_WIRE_REPLY, verb);
}

static void say(const char *verb, const char *word)
{
    begin(verb);
    if (word)
        tare_wire_word(&out, word);
    tare_wire_end(&out);
}

/* Returns the number of lines. */
static uint8_t say_facts(const char *text, bool of_build)
{
    uint8_t lines = 0;
    for (bool open = false;; text++) {
        char byte = of_build ? TARE_BUILD_FACT_BYTE(text) : *text;
        bool ends = byte == '\n' || byte == '\0';
        if (open && ends) {
            tare_wire_end(&out);
        } else if (!open && !ends) {
            begin("fact ");
            lines++;
        }
        if (byte == '\0')
            return lines;
        open = !ends;
        if (open)
            tare_wire_char(&out, byte);
    }
}

static bool describe(uint32_t index, struct tare_probe_clock *clock)
{
    *clock = (struct tare_probe_clock){0};
    if (index > UINT8_MAX || !tare_port_describe((uint8_t)index, clock))
        return false;
    clock->abilities |= tare_pace_abilities(clock->abilities);
    return true;
}

static void say_clock(const struct tare_probe_clock *clock)
{
    struct tare_probe_adjust baked = {0};
    tare_port_swap_adjust(clock->handle, &baked);
    const uint32_t fields[] = {
        clock->hz,       clock->tick_ns,   clock->watch_hz,  clock->watch_tick_ns,
        clock->slack_ns, clock->abilities, clock->cold_bits, baked.set,
        baked.sleep,     baked.clock_start};
    tare_port_swap_adjust(clock->handle, &baked);

    begin("clock");
    for (size_t i = 0; i < sizeof fields / sizeof fields[0]; i++)
        tare_wire_number(&out, fields[i]);
    tare_wire_word(&out, clock->name);
#ifdef TARE_PROBE_HAS_PRECISE
    if (clock->abilities & TARE_CAN_PRECISE) {
        tare_wire_number(&out, TARE_PRECISE_HZ);
        tare_wire_number(&out, TARE_MAX(TARE_PRECISE_BITS, 16));
        tare_wire_number(&out, TARE_PRECISE_MOST_LEAD_SET_USEC);
    }
#endif
    tare_wire_end(&out);
}

/* `ok` carries the number of lines before it, so that the host notices a lost one. */
static void say_ok(uint16_t lines)
{
    begin("ok");
    tare_wire_number(&out, lines);
    tare_wire_end(&out);
}

static void hello(void)
{
    say("board", tare_port_board());
    uint8_t lines = 1 + say_facts(build_facts, true);
    lines += say_facts(tare_port_facts(), false);
    struct tare_probe_clock clock;
    for (uint8_t index = 0; describe(index, &clock); index++, lines++)
        say_clock(&clock);
    say_ok(lines);
}

static bool use(struct tare_wire_line *line)
{
    uint32_t *fields = scratch.numbers;
    selected_by = 0;
    if (!tare_wire_take_numbers(line, fields, 4) || !describe(fields[0], &selected))
        return false;
    trial_adjust = (struct tare_probe_adjust){fields[1], fields[2], fields[3]};
    if (!tare_wire_take_numbers(line, trial_leads, 2))
        trial_leads[0] = trial_leads[1] = 0;
    selected_by = line->nonce;
    say_ok(0);
    return true;
}

/* As tare_port_swap_adjust() does. */
static void swap_leads(const struct tare_plan *plan)
{
#ifdef TARE_PROBE_HAS_PRECISE
    if (plan->flags & TARE_PLAN_PRECISE) {
        uint32_t set = trial_leads[0], sleep = trial_leads[1];
        tare_precise_leads(&trial_leads[0], &trial_leads[1]);
        tare_precise_init(set, sleep);
    }
#else
    (void)plan;
#endif
}

/* The trial constants are in force only in here, so a run that is cut short leaves none behind. */
static void run_chunk(const struct tare_plan *plan, struct tare_plan_cursor *cursor, uint8_t count)
{
    uint32_t *elapsed = scratch.elapsed;
    struct tare_plan_cursor again = *cursor;

    tare_port_drain();
    tare_port_swap_adjust(selected.handle, &trial_adjust);
    swap_leads(plan);
    uint32_t start = tare_port_read(selected.handle);
    tare_port_enter(selected.handle, plan->flags);
#ifndef TARE_PROBE_WITHOUT_COSTS
    if (plan->op >= TARE_OP_PACE_SET)
        tare_pace(&selected, plan, elapsed, count);
    else
#endif
        tare_measure(&selected, plan, cursor, elapsed, count);
    tare_port_leave(selected.handle, plan->flags);
    uint32_t spent = tare_port_read(selected.handle) - start;
    tare_port_swap_adjust(selected.handle, &trial_adjust);
    swap_leads(plan);

    begin("data");
    tare_wire_number(&out, spent);
    for (uint8_t i = 0; i < count; i++) {
        if (tare_plan_is_relative(plan))
            elapsed[i] -= tare_plan_expected(again.request, selected.hz, selected.watch_hz);
        tare_wire_signed(&out, (int32_t)elapsed[i]);
        tare_plan_next(plan, &again);
    }
    tare_wire_end(&out);
}

static bool take_plan(struct tare_wire_line *line, struct tare_plan *plan)
{
    enum {
        OP,
        FLAGS,
        COUNT,
        SEED,
        BASE,
        SPAN,
        PHASE,
        GAP,
        FIELDS
    };
    uint32_t *field = scratch.numbers;
    if (!tare_wire_take_numbers(line, field, FIELDS))
        return false;
    for (int i = 0; i < FIELDS; i++)
        if (i != BASE && field[i] > (i == OP ? UINT8_MAX : UINT16_MAX))
            return false;
    *plan = (struct tare_plan){
        (uint8_t)field[OP], (uint16_t)field[FLAGS], (uint16_t)field[COUNT], (uint16_t)field[SEED],
        field[BASE],        (uint16_t)field[SPAN],  (uint16_t)field[PHASE], (uint16_t)field[GAP]};
    return true;
}

static bool run(struct tare_wire_line *line)
{
    struct tare_plan plan;
    if (!take_plan(line, &plan) || !tare_plan_valid(&plan) ||
        !tare_plan_possible(&plan, selected.abilities))
        return false;

    struct tare_plan_cursor cursor;
    uint16_t lines = 0;
    tare_plan_start(&plan, &cursor);
    for (uint16_t left = plan.count; left; lines++) {
        uint8_t count = left < TARE_PLAN_CHUNK ? (uint8_t)left : TARE_PLAN_CHUNK;
        run_chunk(&plan, &cursor, count);
        left -= count;
    }
    say_ok(lines);
    return true;
}

static void tell_time(void)
{
    uint32_t now = tare_port_read(selected.handle);
    begin("ok");
    tare_wire_number(&out, 0);
    tare_wire_padded(&out, now);
    tare_wire_end(&out);
}

/* Returns what was wrong with the request, or NULL. */
static const char *obey(struct tare_wire_line *line)
{
    if (tare_wire_take_word(line, "hello"))
        hello();
    else if (tare_wire_take_word(line, "use"))
        return use(line) ? NULL : "arguments";
    else if (!selected_by || selected_by != line->nonce)
        return "state";
    else if (tare_wire_take_word(line, "run"))
        return run(line) ? NULL : "arguments";
    else if (tare_wire_take_word(line, "time"))
        tell_time();
    else
        return "verb";
    return NULL;
}

void tare_probe_handle(char *text)
{
    struct tare_wire_line line;
    enum tare_wire_result result = tare_wire_parse(text, TARE_WIRE_REQUEST, &line);
    if (result == TARE_WIRE_NOISE)
        return;
    out.nonce = result == TARE_WIRE_OK ? line.nonce : 0;
    out.sequence = result == TARE_WIRE_OK ? line.sequence : 0;
    const char *fault = result == TARE_WIRE_OK        ? obey(&line)
                        : result == TARE_WIRE_DAMAGED ? "damaged"
                                                      : "version";
    if (fault)
        say("error", fault);
    tare_port_drain();
}

void tare_probe_announce(void)
{
    out.nonce = out.sequence = 0;
    say("boot", NULL);
    tare_port_drain();
}

void tare_probe_feed(char byte)
{
    static uint8_t length;
    char *text = scratch.text;

    if (byte == '\n' || byte == '\r') {
        text[length] = '\0';
        length = 0;
        tare_probe_handle(text);
    } else if (byte != '\0' && length < sizeof scratch.text - 1) {
        text[length++] = byte;
    }
}
