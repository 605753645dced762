#include "kinds.h"

#include <string.h>

#define HOOK(name)                                                                              \
    {#name "_hook", "the " #name " hook failed", "try that hook by hand, as the daemon's user", \
     "--hook " #name "=COMMAND"}
#define BAUD_HINT "a serial port needs the firmware's baud rate, often 115200 or 9600", "--baud N"

const struct tare_kind_words tare_kinds[TARE_KINDS] = {
    [TARE_KIND_OTHER] = {.name = "other", .cause = "the cause is shown only with a write token"},
    [TARE_KIND_ACQUIRE_HOOK] = HOOK(acquire),
    [TARE_KIND_FLASH_HOOK] = HOOK(flash),
    [TARE_KIND_RESET_HOOK] = HOOK(reset),
    [TARE_KIND_RELEASE_HOOK] = HOOK(release),
    [TARE_KIND_PORT] = {"port", "the port is absent, or cannot be used",
                        "\"tare ports\" lists the ports that the daemon can see", "--link LINK"},
    [TARE_KIND_PORT_BUSY] = {"port_busy", "the port is busy",
                             "close the program that has the port, then run it again", NULL},
    [TARE_KIND_PORT_DENIED] = {"port_denied", "the daemon may not open the port",
                               "put the daemon's user in the port's group, usually dialout, and "
                               "restart the daemon",
                               NULL},
    [TARE_KIND_SERVER] = {"server", "the connection to the serial server failed",
                          "check that the serial server is up, and that the daemon's machine can "
                          "reach it",
                          NULL},
    [TARE_KIND_COMMAND] = {"command", "the link's command ended",
                           "try the link's command by hand, as the daemon's user and with "
                           "absolute paths",
                           "--link LINK"},
    [TARE_KIND_SILENT] = {"silent", "the board is silent", BAUD_HINT},
    [TARE_KIND_GARBAGE] = {"garbage", "the board sends garbage", BAUD_HINT},
    [TARE_KIND_OTHER_FIRMWARE] = {.name = "other_firmware",
                                  .cause = "the board runs other firmware than the probe"},
    [TARE_KIND_WRONG_BOARD] = {.name = "wrong_board", .cause = "the wrong board answers"},
    [TARE_KIND_WRONG_IMAGE] = {.name = "wrong_image",
                               .cause = "the board does not run the image that was flashed"},
    [TARE_KIND_TRIAL_IMAGE] = {.name = "trial_image",
                               .cause = "the board holds the image of a trial"},
    [TARE_KIND_BAD_REPLY] = {.name = "bad_reply",
                             .cause = "the board does not answer as it should"},
    [TARE_KIND_BOARD_STOPPED] = {.name = "board_stopped", .cause = "the board stopped in mid-run"},
    [TARE_KIND_TRIAL_OVERDUE] = {.name = "trial_overdue",
                                 .cause = "the trial took longer than it may"},
    [TARE_KIND_DAEMON_STOPPED] = {"daemon_stopped", "the daemon stopped during the run",
                                  "nothing is wrong with the unit: run it again", NULL},
    [TARE_KIND_NOT_STORED] = {.name = "not_stored", .cause = "the result could not be stored"},
    [TARE_KIND_CANCELLED] = {.name = "cancelled", .cause = "cancelled"},
    [TARE_KIND_RETRIED] = {.name = "retried", .cause = "an earlier attempt failed"},
    [TARE_KIND_SAMPLES_RETAKEN] = {.name = "samples_retaken",
                                   .cause = "replies lost samples on the link"},
    [TARE_KIND_SAMPLES_CUT] = {.name = "samples_cut",
                               .cause = "only the first samples are listed with the run"},
};

enum tare_kind tare_kind_named(const char *name)
{
    enum tare_kind kind = TARE_KINDS - 1;
    while (kind != TARE_KIND_OTHER && strcmp(tare_kinds[kind].name, name) != 0)
        kind--;
    return kind;
}

enum tare_status tare_fail_as(struct tare_error *err, enum tare_kind kind, enum tare_status status,
                              const char *format, ...)
{
    if (err) {
        TARE_FORMAT_ARGS(err->text, sizeof err->text, format);
        err->status = status;
        err->kind = kind;
    }
    return status;
}

void tare_warn_as(struct tare_warnings *warnings, enum tare_kind kind, const char *format, ...)
{
    char text[TARE_NOTE_SIZE];
    TARE_FORMAT_ARGS(text, sizeof text, format);
    if (kind && warnings->count == TARE_WARNINGS_MAX && !warnings->kinds[TARE_WARNINGS_MAX - 1])
        warnings->count--;
    const size_t place = warnings->count;
    tare_warn(warnings, "%s", text);
    if (warnings->count > place)
        warnings->kinds[place] = (unsigned char)kind;
}
