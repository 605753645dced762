#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ports.h"

/* A file stands in for a port: ptys are exempt, and no other device is ours to open. */
static void a_process_that_takes_no_lock_is_named_too(void **state)
{
    (void)state;
    char path[] = "/tmp/tare-holder-XXXXXX", who[TARE_HOLDER_SIZE], expected[TARE_HOLDER_SIZE];
    int fd = mkstemp(path), leash[2];
    assert_true(fd >= 0);
    assert_int_equal(pipe(leash), 0);
    assert_false(tare_holder_find(path, who));

    prctl(PR_SET_NAME, "screen\033[2J");
    pid_t rival = fork();
    if (rival == 0) {
        close(leash[1]);
        _exit((int)read(leash[0], who, 1));
    }
    bool found = tare_holder_find(path, who);
    close(leash[1]);
    waitpid(rival, NULL, 0);
    assert_true(found);
    snprintf(expected, sizeof(expected), "screen?[2J (pid %d)", (int)rival);
    assert_string_equal(who, expected);
    assert_false(tare_holder_find(path, who));
    unlink(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_process_that_takes_no_lock_is_named_too)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
