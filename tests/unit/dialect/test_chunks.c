/* Whatever lines are lost, each sample ends up with the request and the gap that its plan gave. */
#include <stdio.h>
#include <stdlib.h>

#include "probe_chunks.h"
#include "unit.h"

static struct probe_chunks chunks;

/* A sample that tells what was asked. */
static int32_t sample_at(const struct tare_plan_cursor *cursor)
{
    return (int32_t)(cursor->request * 1000 + cursor->gaps.at);
}

/* Of 100 lines, 30 are damaged and one vanishes. Returns the number of samples taken. */
static unsigned answer(struct tare_plan plan)
{
    struct tare_plan_cursor cursor;
    uint32_t data_lines = 0;
    assert_true(tare_plan_valid(&plan));
    tare_plan_start(&plan, &cursor);
    for (unsigned done = 0; done < plan.count;) {
        char text[1024] = "1";
        int length = 1;
        do {
            length += sprintf(text + length, " %d", sample_at(&cursor));
            tare_plan_next(&plan, &cursor);
        } while (++done % TARE_PLAN_CHUNK && done < plan.count);
        long fate = random() % 100;
        if (fate > 30)
            probe_chunks_take(&chunks, data_lines, &(struct tare_wire_line){.rest = text});
        data_lines += fate > 0;
    }
    probe_chunks_end(&chunks, data_lines, true);
    return plan.count;
}

/* Returns the number of samples taken in all. */
static unsigned collect(struct tare_plan plan)
{
    unsigned taken = 0, marked = 0;
    assert_true(probe_chunks_start(&chunks, &plan));
    while (chunks.missing > 0) {
        struct tare_plan next = probe_chunks_next(&chunks);
        marked += next.flags & TARE_PLAN_MARK ? next.count : 0;
        taken += answer(next);
    }
    assert_int_equal(marked, plan.flags & TARE_PLAN_MARK ? plan.count : 0);
    assert_int_equal(chunks.spent, chunks.count);
    struct tare_plan_cursor cursor;
    tare_plan_start(&plan, &cursor);
    for (unsigned i = 0; i < plan.count; i++, tare_plan_next(&plan, &cursor))
        assert_int_equal(chunks.values[i], sample_at(&cursor));
    probe_chunks_free(&chunks);
    return taken;
}

static void samples_keep_their_places(void **state)
{
    (void)state;
    static const unsigned flags[] = {0, TARE_PLAN_MARK, TARE_PLAN_OVERLAP, TARE_PLAN_LADDER};
    for (unsigned i = 0; i < 200; i++)
        collect((struct tare_plan){.op = TARE_OP_SET,
                                   .flags = flags[i % 4],
                                   .count = 1 + random() % 1000,
                                   .seed = random() % 65536,
                                   .base = 1000,
                                   .span = 1 + random() % 400,
                                   .gap = flags[i % 4] == TARE_PLAN_OVERLAP ? random() % 400 : 0});
}

static void a_lost_line_costs_its_chunk(void **state)
{
    (void)state;
    unsigned taken = 0;
    for (uint16_t seed = 0; seed < 100; seed++)
        taken += collect((struct tare_plan){
            .op = TARE_OP_SET, .count = 500, .seed = seed, .base = 100, .span = 77});
    /* 500 / 0.69, and some replies with a vanished line. */
    assert_between(taken / 100.0, 500, 850);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_keep_their_places),
        cmocka_unit_test(a_lost_line_costs_its_chunk),
    };
    srandom(1);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
