#include "formats/conv.h"
#include "gen_files.h"

static bool generate(const struct cli_call *call, uint32_t hz, struct tare_output *output,
                     struct gen_batch *batch, struct tare_error *err)
{
    const char *prefix = cli_value(call, "prefix");

    return tare_conv_write(prefix ? prefix : "tare", hz, 0, tare_output_open(output, NULL), err) &&
           gen_batch_stage_output(batch, cli_value(call, "output"), output, err) &&
           gen_batch_commit(batch, err);
}

static enum cli_exit run(struct cli_call *call)
{
    struct tare_output output = {0};
    struct gen_batch batch = {0};
    struct tare_error err;
    int64_t hz;

    if (!cli_flag(call, "hz"))
        return cli_fail(CLI_USAGE, "conv needs the clock's rate: --hz N");
    enum cli_exit outcome = cli_parse_int("--hz", cli_value(call, "hz"), 1, UINT32_MAX, &hz);
    if (outcome != CLI_DONE)
        return outcome;
    struct tare_value *report = tare_value_new();

    cli_must(tare_value_set_int(report, "hz", hz));
    outcome = generate(call, (uint32_t)hz, &output, &batch, &err)
                  ? gen_report(call, &batch, &output, report)
                  : gen_fail(&err);
    tare_value_free(report);
    gen_batch_free(&batch);
    tare_output_free(&output);
    return outcome;
}

const struct cli_command cli_command_conv = {
    .name = "conv",
    .arguments = "",
    .summary = "write exact conversions between ticks and time",
    .details = "A C header that converts ticks to and from ns and us with no division. Time rounds "
               "down and ticks round up, so a timer is never early. Needs no daemon.",
    .options =
        (const struct cli_option[]){
            {"hz", "N", "the clock's rate, 1 to 4294967295", 0, false},
            {"output", "FILE", "where to write it (default: standard output)", 'o', false},
            {"prefix", "NAME", "what the names start with (default: tare)", 0, false},
            {0},
        },
    .examples = CLI_EXAMPLES(
        {"tare conv --hz 32768 --prefix rtc -o rtc_conv.h", "rtc_ticks_to_ns() and its kin"}),
    .run = run,
};
