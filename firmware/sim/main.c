#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "board.h"
#include "image.h"

enum {
    EXIT_USAGE = 2
};

static const char usage[] =
    "usage: tare-sim --mcu NAME IMAGE.elf [OPTION]...\n"
    "Runs firmware on a cycle-accurate AVR at 16 MHz, with UART0 on standard input and output.\n"
    "\n"
    "  --mcu NAME    atmega2560, atmega328p, or another chip of simavr's\n"
    "  --bootloader HEX\n"
    "                start in this bootloader, and again at each open of the pty, as an Arduino\n"
    "                does; IMAGE.elf may then be left out, for avrdude to flash\n"
    "  --pty LINK    put the console on a pty, and make LINK point to it\n"
    "  --realtime    keep to the host's unsteered clock, rather than run flat out\n"
    "  --ppm N       make the oscillator N parts per million fast\n"
    "  --vcd FILE    record the pins PB0 to PB7\n"
    "  --seconds N   stop after N simulated seconds\n"
    "  --stats       at the end, print the longest time with interrupts off, the bytes overrun "
    "and\n"
    "                the time asleep; input then arrives at the UART's rate, and can be lost\n"
    "\n"
    "SIGUSR1 resets the board. It exits when the firmware sleeps with interrupts off.\n"
    "\n"
    "Example: tare-sim --mcu atmega2560 probe.elf --pty /tmp/mega\n";

struct options {
    const char *mcu, *image, *bootloader, *pty, *vcd;
};

static struct board board;

static void on_signal(int number)
{
    if (number == SIGUSR1)
        board.reset = true;
    else
        board.stop = true;
}

static int fail(int status, const char *what, const char *why)
{
    fprintf(stderr, "tare-sim: %s: %s\n", what, why);
    return status;
}

static double number(const char *flag, double least, double most)
{
    char *end;
    double value = strtod(optarg, &end);
    if (end == optarg || *end || !(value >= least && value <= most)) {
        fprintf(stderr, "tare-sim: %s takes a number from %g to %g\n", flag, least, most);
        exit(EXIT_USAGE);
    }
    return value;
}

static struct options parse(int argc, char **argv)
{
    static const struct option known[] = {{"mcu", required_argument, NULL, 'm'},
                                          {"bootloader", required_argument, NULL, 'b'},
                                          {"pty", required_argument, NULL, 't'},
                                          {"vcd", required_argument, NULL, 'v'},
                                          {"realtime", no_argument, NULL, 'r'},
                                          {"ppm", required_argument, NULL, 'p'},
                                          {"seconds", required_argument, NULL, 's'},
                                          {"help", no_argument, NULL, 'h'},
                                          {"version", no_argument, NULL, 'V'},
                                          {"stats", no_argument, NULL, 'S'},
                                          {0}};
    struct options options = {0};
    for (int flag; (flag = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        switch (flag) {
        case 'm':
            options.mcu = optarg;
            break;
        case 'b':
            options.bootloader = optarg;
            break;
        case 't':
            options.pty = optarg;
            break;
        case 'v':
            options.vcd = optarg;
            break;
        case 'r':
            board.realtime = true;
            break;
        case 'S':
            board.keeps_stats = true;
            break;
        case 'p':
            board.ppm = number("--ppm", -100000, 100000);
            break;
        case 's':
            board.limit_s = number("--seconds", 0.001, 1e9);
            break;
        case 'h':
        case 'V':
            fputs(flag == 'h' ? usage : "tare-sim " TARE_VERSION "\n", stdout);
            exit(EXIT_SUCCESS);
        default:
            exit(EXIT_USAGE);
        }
    }
    if (!options.mcu || optind < argc - 1 || (optind == argc && !options.bootloader))
        exit(fail(EXIT_USAGE, "give --mcu and one image", "see tare-sim --help"));
    options.image = argv[optind];
    return options;
}

static void catch_signals(void)
{
    const int caught[] = {SIGINT, SIGTERM, SIGHUP, SIGUSR1};
    for (size_t i = 0; i < sizeof caught / sizeof caught[0]; i++)
        sigaction(caught[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
    signal(SIGPIPE, SIG_IGN);
}

static void print_stats(void)
{
    const double cycles_per_usec = BOARD_HZ / 1e6;
    fprintf(stderr,
            "longest with interrupts off: %.1f us\nbytes overrun: %lu of %lu\nasleep: %.1f %%\n",
            (double)board.stats.longest_masked_cycles / cycles_per_usec, board.receiver.overrun,
            board.receiver.received,
            100 * (double)board.stats.asleep_cycles / (double)board.avr->cycle);
}

static int simulate(const struct options *options)
{
    if (!board_init(&board, options->mcu))
        return fail(EXIT_USAGE, options->mcu, "no such chip with a UART; try atmega2560");
    const char *fault = options->image ? image_load(board.avr, options->image) : NULL;
    if (fault)
        return fail(EXIT_FAILURE, options->image, fault);
    fault = options->bootloader ? image_load_bootloader(board.avr, options->bootloader) : NULL;
    if (fault)
        return fail(EXIT_FAILURE, options->bootloader, fault);
    if (options->vcd && !vcd_open(&board.vcd, options->vcd))
        return fail(EXIT_FAILURE, options->vcd, strerror(errno));

    bool sound = board_run(&board);
    if (board.keeps_stats)
        print_stats();
    if (!vcd_close(&board.vcd, board_time_ns(&board)))
        return fail(EXIT_FAILURE, options->vcd, "could not be written whole");
    const char *firmware = options->image ? options->image : options->mcu;
    return sound ? EXIT_SUCCESS : fail(EXIT_FAILURE, firmware, "the firmware crashed");
}

int main(int argc, char **argv)
{
    struct options options = parse(argc, argv);
    catch_signals();
    if (!console_open(&board.console, options.pty, options.bootloader != NULL))
        return fail(EXIT_FAILURE, options.pty ? options.pty : "standard output", strerror(errno));
    /* simavr prints chatter of its own, which must not pass for the board's. */
    if (!freopen("/dev/null", "w", stdout))
        return fail(EXIT_FAILURE, "/dev/null", strerror(errno));
    int status = simulate(&options);
    console_close(&board.console);
    return status;
}
