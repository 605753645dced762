#include "format.h"
#include "gen_files.h"

static void run(struct cli_call *call)
{
    const char *prefix = cli_flag(call, "prefix") ? cli_value(call, "prefix") : "tare";
    const int64_t hz = cli_int(call->settings, "hz");
    struct tare_output output = {0};
    struct gen_batch batch = {0};
    struct tare_error err;

    if (hz == TARE_UNKNOWN)
        cli_fail(CLI_USAGE, "conv needs the clock's rate: --hz N");
    else if (!tare_conv_write(prefix, (uint32_t)hz, 0, tare_output_open(&output, NULL), &err))
        cli_fail_with(&err);
    else if (gen_batch_stage_output(&batch, cli_value(call, "output"), &output) &&
             gen_batch_commit(&batch))
        gen_report(call, &batch, &output, tare_value_copy(call->settings));
    gen_batch_free(&batch);
    tare_output_free(&output);
}

const struct cli_command cli_command_conv = {
    .name = "conv",
    .arguments = "",
    .summary = "write exact conversions between ticks and time",
    .details = "A C header that converts ticks to and from ns and us with no division. Time rounds "
               "down and ticks round up, so a timer is never early. Needs no daemon.",
    .options = CLI_OPTIONS(
        {"hz", "N", "the clock's rate, 1 to 4294967295", .key = "hz", .least = 1,
         .most = UINT32_MAX},
        {"output", "FILE", "where to write it (default: standard output)", .letter = 'o'},
        {"prefix", "NAME", "what the names start with (default: tare)"}),
    .examples = CLI_EXAMPLES(
        {"tare conv --hz 32768 --prefix rtc -o rtc_conv.h", "rtc_ticks_to_ns() and its kin"}),
    .offline = true,
    .run = run,
};
