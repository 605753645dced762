#include "unit.h"

#include <stdlib.h>
#include <string.h>

#include "tail.h"

static void the_end_is_kept_however_it_arrives(void **state)
{
    (void)state;
    static char stream[20 * TARE_TAIL_SIZE];
    unsigned seed = 1;
    for (size_t i = 0; i < sizeof(stream); i++)
        stream[i] = (char)rand_r(&seed);
    struct tare_tail tail = {0};
    for (size_t sent = 0; sent < sizeof(stream) - 2 * TARE_TAIL_SIZE;) {
        size_t count = rand_r(&seed) % (sent < TARE_TAIL_SIZE ? 500 : 2 * TARE_TAIL_SIZE);
        tare_tail_add(&tail, stream + sent, count);
        sent += count;
        assert_int_equal(tail.count, sent < TARE_TAIL_SIZE ? sent : TARE_TAIL_SIZE);
        assert_int_equal(tail.cut, sent > TARE_TAIL_SIZE);
        assert_memory_equal(tail.bytes, stream + sent - tail.count, tail.count);
    }
}

static void lines_come_out_safe_for_a_terminal(void **state)
{
    (void)state;
    static const char output[] = "10%\r20%\r\n\n\x1b[2Ja\0b\xff\tc  \n \n";
    struct tare_tail tail = {0};
    tare_tail_add(&tail, output, sizeof(output) - 1);
    char line[32];
    size_t offset = 0;
    assert_true(tare_tail_line(&tail, &offset, line, sizeof(line)));
    assert_string_equal(line, "10%");
    tare_tail_last_line(&tail, line, sizeof(line));
    assert_string_equal(line, "?[2Ja?b? c");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_end_is_kept_however_it_arrives),
        cmocka_unit_test(lines_come_out_safe_for_a_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
