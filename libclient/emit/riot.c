/* The format riot: a folder that puts the constants into a RIOT build, whatever its board says.
 *
 * Most boards define ztimer's constants with no #ifndef, so -D cannot replace them. ztimer reads
 * them through ztimer/config.h, and a header of that name, earlier on the include path, can. */
#include <inttypes.h>
#include <string.h>

#include "emit.h"

#define MACRO "CONFIG_ZTIMER_USEC_ADJUST_"

static const char make_text[] =
    "#\n"
    "# Include this before RIOT's Makefile.include, or name it in RIOT_MAKEFILES_GLOBAL_PRE.\n"
    "\n"
    "INCLUDES := -I$(abspath $(dir $(lastword $(MAKEFILE_LIST))))/include $(INCLUDES)\n"
    "# RIOT rebuilds when CFLAGS change, but not when INCLUDES do.\n"
    "CFLAGS += -DTARE_BAKED\n";

static bool choose(const struct tare_order *order, struct tare_constants *adjust,
                   struct tare_why *why)
{
    const struct tare_entry *entry = order->entries;

    if (strcmp(entry->clock, "usec") != 0)
        return TARE_FAIL(why, REFUSED,
                         "RIOT takes constants for the clock usec alone, not for %s; --format c "
                         "gives them to the application, to take off itself",
                         entry->clock);
    if (entry->clock_hz != TARE_UNKNOWN && entry->clock_hz != 1000000)
        return TARE_FAIL(why, REFUSED, "%s usec counts at %" PRId64 " Hz, so it is not ZTIMER_USEC",
                         entry->board, entry->clock_hz);
    return tare_order_adjust(order, entry, UINT16_MAX, adjust, why);
}

static void put_header(const struct tare_order *order, const struct tare_constants *adjust,
                       FILE *out)
{
    char board[TARE_WORD_SIZE];

    tare_identifier(board, order->entries->board, true);
    fputs("/*\n", out);
    tare_order_describe(order, " *", out);
    fprintf(out,
            " */\n"
            "#pragma GCC system_header /* For #include_next under -Wpedantic. */\n"
            "#include_next \"ztimer/config.h\"\n\n"
            "#ifndef BOARD_%s\n"
            "#error \"tare: these constants are for the board %s\"\n"
            "#endif\n",
            board, order->entries->board);
    if (!adjust->set || !adjust->sleep)
        fputs("#ifdef MODULE_ZTIMER_AUTO_ADJUST\n"
              "#error \"tare: ztimer_auto_adjust would replace a 0 with a value that is early\"\n"
              "#endif\n",
              out);
    fprintf(out,
            "\n#undef " MACRO "SET\n#undef " MACRO "SLEEP\n#undef " MACRO "CLOCK_START\n"
            "#define " MACRO "SET %" PRId64 "\n#define " MACRO "SLEEP %" PRId64 "\n"
            "#define " MACRO "CLOCK_START %" PRId64 "\n",
            adjust->set, adjust->sleep, adjust->clock_start);
}

/* For tare.mk, which stops a build that has other facts. */
static void put_facts(const struct tare_facts *facts, FILE *out)
{
    for (size_t i = 0; i < facts->count; i++) {
        fprintf(out, "%s=", facts->items[i].key);
        for (const char *at = facts->items[i].value; *at; at++)
            fputc((unsigned char)*at < ' ' || *at == '\x7f' ? '?' : *at, out);
        fputc('\n', out);
    }
}

static void note_board_lines(const struct tare_constants *adjust, struct tare_output *output)
{
    tare_output_note(output, "The same, as lines for a board.h:");
    tare_output_note(output, "#define " MACRO "SET     %" PRId64, adjust->set);
    tare_output_note(output, "#define " MACRO "SLEEP   %" PRId64, adjust->sleep);
    if (adjust->clock_start)
        tare_output_note(output, "#define " MACRO "CLOCK_START %" PRId64, adjust->clock_start);
}

static bool emit_riot(const struct tare_order *order, struct tare_output *output,
                      struct tare_why *why)
{
    struct tare_constants adjust;

    if (!choose(order, &adjust, why))
        return false;
    FILE *header = tare_output_open(output, "include/ztimer/config.h", why);
    FILE *facts = tare_output_open(output, "facts", why);
    FILE *make = tare_output_open(output, "adjust.mk", why);
    if (!header || !facts || !make)
        return false;

    put_header(order, &adjust, header);
    put_facts(&order->entries->facts, facts);
    tare_order_describe(order, "#", make);
    fputs(make_text, make);
    if (order->lone)
        tare_output_note(output, "warning: with --lone, timers that overlap, that are set in a "
                                 "callback or that are longer than 100 ms may fire early");
    if (!order->entries->uncalibrated)
        note_board_lines(&adjust, output);
    return true;
}

const struct tare_format tare_format_riot = {"riot", TARE_FORMAT_ADJUST, emit_riot};
