#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "gen_files.h"
#include "places.h"

static bool stage(struct gen_batch *batch, const char *from, const char *folder,
                  struct tare_value *reply)
{
    struct tare_error err;
    const char *name = strrchr(from, '/') + 1, *text = gen_read(from, &err);

    cli_must(tare_value_append_text(reply, "files", name));
    return text ? gen_batch_stage(batch, cli_format("%s/%s", folder, name), text, strlen(text))
                : cli_fail_with(&err);
}

static int is_listed(const struct dirent *entry)
{
    return *entry->d_name != '.';
}

/* The names in a folder, sorted. Empty if it cannot be read. */
static struct tare_value *names_in(const char *folder)
{
    struct tare_value *names = cli_list();
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_listed, alphasort);

    for (int i = 0; i < count; i++) {
        cli_must(tare_value_append_text(names, NULL, entries[i]->d_name));
        free(entries[i]);
    }
    free((void *)entries);
    return names;
}

static bool check_port(const char *root, const char *port)
{
    CLI_VALUE *ports = names_in(root);

    TARE_EACH (each, ports, NULL)
        if (cli_text_is(each, NULL, port))
            return true;
    if (!tare_value_count(ports, NULL))
        return cli_fail(CLI_FAILED, "the firmware's sources are not installed in %s", root);
    cli_fail(CLI_USAGE, "\"%s\" is not among the ports that can be copied: %s", port,
             cli_texts_at(ports, NULL));
    cli_hint("Arduino, RIOT, Zephyr and NuttX take tare as a library or a module of their own");
    return false;
}

static void run(struct cli_call *call)
{
    const char *root = cli_installed(TARE_DATA "/vendor"), *folder = cli_value(call, "output");

    if (!folder || !*folder) {
        cli_fail(CLI_USAGE, "vendor needs a folder to write: -o FOLDER");
        return;
    }
    if (!check_port(root, call->args[0]))
        return;
    const char *from = cli_format("%s/%s", root, call->args[0]);
    CLI_VALUE *names = names_in(from), *reply = cli_object();
    struct gen_batch batch = {0};
    bool good = true;

    cli_must(tare_value_set_text(reply, "folder", folder));
    TARE_EACH (name, names, NULL)
        good =
            good && stage(&batch, cli_format("%s/%s", from, cli_text(name, NULL)), folder, reply);
    if (good && gen_batch_commit(&batch))
        call->reply = cli_need(tare_value_copy(reply));
    gen_batch_free(&batch);
}

static void show(const struct tare_value *reply)
{
    cli_say(CLI_PLAIN, "%s has %zu files. Compile its C files, with it on the include path.",
            cli_text(reply, "folder"), tare_value_count(reply, "files"));
}

const struct cli_command cli_command_vendor = {
    .name = "vendor",
    .arguments = "PORT",
    .summary = "copy the precise waits into a project, as one flat folder",
    .details = "PORT is avr, nrf51, riscv, cmsis, stm32, freertos, pico or posix. The folder needs "
               "only the compiler and the system's own headers. That of stm32 also needs the "
               "linker option at the top of its rcc.c. Needs no daemon.",
    .options = CLI_OPTIONS({"output", "PATH", "the folder to write", .letter = 'o'}),
    .examples = CLI_EXAMPLES({"tare vendor freertos -o third_party/tare", NULL}),
    .offline = true,
    .run = run,
    .show = show,
};
