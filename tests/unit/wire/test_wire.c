#include <stdio.h>
#include <string.h>

#include "plan.h"
#include "unit.h"
#include "wire.h"

static char text[256];

static void put(void *context, char byte)
{
    (void)context;
    strncat(text, &byte, 1);
}

static void write_reply(const char *noise)
{
    struct tare_wire_writer writer = {.put = put, .nonce = 48211, .sequence = 100};
    snprintf(text, sizeof text, "%s", noise);
    tare_wire_begin(&writer, TARE_WIRE_REPLY, "data");
    tare_wire_number(&writer, UINT32_MAX);
    tare_wire_signed(&writer, INT32_MIN);
    tare_wire_padded(&writer, 7);
    tare_wire_end(&writer);
}

static void a_line_is_found_behind_any_noise(void **state)
{
    (void)state;
    const char *noises[] = {"", "> ", "\f\xff@", "@tare 1 48211 99 data 1 2"};
    for (size_t i = 0; i < sizeof noises / sizeof noises[0]; i++) {
        struct tare_wire_line line;
        uint32_t most, seven;
        int32_t least;
        write_reply(noises[i]);
        assert_int_equal(tare_wire_parse(text, TARE_WIRE_REPLY, &line), TARE_WIRE_OK);
        assert_true(line.nonce == 48211 && line.sequence == 100);
        assert_false(tare_wire_take_word(&line, "dat"));
        assert_true(tare_wire_take_word(&line, "data"));
        assert_false(tare_wire_take_signed(&line, &least));
        assert_true(tare_wire_take_number(&line, &most) && most == UINT32_MAX);
        assert_true(tare_wire_take_signed(&line, &least) && least == INT32_MIN);
        assert_true(tare_wire_take_number(&line, &seven) && seven == 7);
        assert_false(tare_wire_take_number(&line, &seven));
    }
}

static void no_flipped_bit_or_cut_passes(void **state)
{
    (void)state;
    struct tare_wire_line line;
    write_reply("");
    size_t length = strlen(text) - 1;
    for (size_t at = 0; at < length; at++) {
        for (int bit = 0; bit <= 8; bit++) {
            write_reply("");
            text[at] = (char)(bit < 8 ? text[at] ^ 1 << bit : 0);
            assert_int_not_equal(tare_wire_parse(text, TARE_WIRE_REPLY, &line), TARE_WIRE_OK);
        }
    }
}

/* Flashed probes depend on these very bytes. The checksums are Python's binascii.crc_hqx. */
static void version_1_lines_keep_their_meaning(void **state)
{
    (void)state;
    struct tare_wire_line line;
    char boot[] = "@tare 1 0 0 boot *F930\r", echo[] = "tare 1 48211 100 hello *DF9C",
         later[] = "@tare 2 anything *5E82";
    assert_int_equal(tare_wire_parse(boot, TARE_WIRE_REPLY, &line), TARE_WIRE_OK);
    assert_int_equal(tare_wire_parse(echo, TARE_WIRE_REPLY, &line), TARE_WIRE_NOISE);
    assert_int_equal(tare_wire_parse(echo, TARE_WIRE_REQUEST, &line), TARE_WIRE_OK);
    assert_int_equal(tare_wire_parse(later, TARE_WIRE_REPLY, &line), TARE_WIRE_OTHER_VERSION);
    assert_int_equal(line.version, 2);
}

static void version_1_plans_keep_their_requests(void **state)
{
    (void)state;
    const struct tare_plan plan = {.count = 4, .seed = 5, .base = 1000, .span = 100};
    const struct tare_plan ladder = {
        .flags = TARE_PLAN_LADDER, .count = 4, .base = 1000, .span = 2};
    const uint32_t requests[] = {1005, 1068, 1031, 1094}, rungs[] = {1000, 1000, 687, 687};
    struct tare_plan_cursor cursor, down;
    tare_plan_start(&plan, &cursor);
    tare_plan_start(&ladder, &down);
    for (int i = 0; i < 4; i++, tare_plan_next(&plan, &cursor), tare_plan_next(&ladder, &down)) {
        assert_int_equal(cursor.request, requests[i]);
        assert_int_equal(down.request, rungs[i]);
    }
}

static void a_round_meets_every_request_and_gap(void **state)
{
    (void)state;
    for (uint16_t gap = 0; gap < 300; gap++) {
        const uint16_t span = 2 * gap + 1;
        const struct tare_plan plan = {
            .count = span, .seed = 77, .base = 400, .span = span, .phase = 9, .gap = gap};
        bool requests[600] = {0}, gaps[600] = {0};
        struct tare_plan_cursor cursor;
        assert_true(tare_plan_valid(&plan));
        tare_plan_start(&plan, &cursor);
        for (int i = 0; i < span; i++, tare_plan_next(&plan, &cursor)) {
            requests[cursor.request - plan.base] = gaps[cursor.other + gap - cursor.request] = true;
            assert_true(cursor.spins < plan.phase);
        }
        for (int i = 0; i < span; i++)
            assert_true(requests[i] && gaps[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_is_found_behind_any_noise),
        cmocka_unit_test(no_flipped_bit_or_cut_passes),
        cmocka_unit_test(version_1_lines_keep_their_meaning),
        cmocka_unit_test(version_1_plans_keep_their_requests),
        cmocka_unit_test(a_round_meets_every_request_and_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
