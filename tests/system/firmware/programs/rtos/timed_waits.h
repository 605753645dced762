/* For an application that times waits. Each gives a line: its kind, its lateness and the last spin,
 * in counts and in hexadecimal. The application defines COUNT, COUNTS_PER_USEC, PUT(byte), and
 * YIELD() for while a callback is due. */
#ifndef WAITS
#define WAITS 100
#endif

static volatile uint32_t end;
static volatile bool done;

static void finish(void *unused)
{
    (void)unused;
    end = COUNT;
    done = true;
}

static void print(uint32_t number)
{
    PUT(' ');
    for (int shift = 28; shift >= 0; shift -= 4)
        PUT("0123456789abcdef"[number >> shift & 15]);
}

static void report(const char *kind, uint32_t start, uint32_t usec)
{
    while (!done)
        YIELD();
    done = false;
    for (; *kind; kind++)
        PUT(*kind);
    print(end - start - usec * COUNTS_PER_USEC);
    print(tare_precise_spun());
    PUT('\n');
}

static uint32_t random_below(uint32_t limit)
{
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return (state >> 8) % limit;
}

/* So that waits start at every phase of a tick of up to 1 ms. */
static void pause_at_random(void)
{
    for (volatile uint32_t turns = random_below(20000); turns; turns--) {
    }
}

#define TIME(kind, usec, wait)     \
    do {                           \
        pause_at_random();         \
        uint32_t start = COUNT;    \
        wait;                      \
        report(kind, start, usec); \
    } while (0)

static void time_precise_waits(uint32_t usec)
{
    TIME("precise_sleep", usec, (tare_precise_sleep(usec), finish(NULL)));
#if TARE_PRECISE_TIMERS
    static struct tare_precise_timer timer;
    TIME("precise_set", usec, tare_precise_set(&timer, usec, finish, NULL));
#endif
}
