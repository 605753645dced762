/* Prints a board's constants:
 *     cc print_profile.c $(pkg-config --cflags --libs tare) -o print_profile
 *     ./print_profile atmega2560 */
#include <inttypes.h>
#include <stdio.h>

#include <tare.h>

static void print_figure(const char *name, int64_t figure)
{
    if (figure != TARE_UNKNOWN)
        printf("%s %" PRId64 "\n", name, figure);
}

int main(int argc, char **argv)
{
    if (argc < 2 || argc > 3) {
        fprintf(stderr, "usage: print_profile BOARD [CLOCK]\n");
        return 2;
    }
    struct tare_client *client = tare_client_new();
    if (!client)
        return 1;

    struct tare_profile *profile;
    enum tare_status status = tare_profile_get(client, argv[1], argv[2], NULL, &profile);
    if (status == TARE_OK) {
        printf("%s %s: %s, %s\n", tare_profile_board(profile), tare_profile_clock(profile),
               tare_profile_status(profile), tare_profile_origin(profile));
        print_figure("set", tare_profile_adjust(profile, TARE_ADJUST_SET));
        print_figure("sleep", tare_profile_adjust(profile, TARE_ADJUST_SLEEP));
        /* Any other key is reached by its path. */
        print_figure("p99_ns", tare_value_int(tare_profile_value(profile), "lateness_ns.set.p99",
                                              TARE_UNKNOWN));
    } else {
        fprintf(stderr, "%s\n", tare_client_error(client));
    }
    tare_profile_free(profile);
    tare_client_free(client);
    return status == TARE_OK ? 0 : 1;
}
