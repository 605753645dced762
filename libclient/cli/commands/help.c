/* Help, made from the table of commands. */
#include <string.h>

#include "commands.h"

#define NAME_WIDTH 11
#define OPTION_WIDTH 22

static bool is_in(const struct cli_command *command, const char *group)
{
    return !group || strncmp(command->name, group, strlen(group)) == 0;
}

static void print_options(const char *heading, const struct cli_option *options)
{
    cli_styled(CLI_BOLD, "\n%s\n", heading);
    for (const struct cli_option *option = options; option->name; option++) {
        char letter[] = {'-', option->letter, ',', ' ', '\0'};
        const char *form = cli_format("%s--%s%s%s", option->letter ? letter : "", option->name,
                                      option->value ? " " : "", option->value ? option->value : "");
        if (strlen(form) > OPTION_WIDTH)
            cli_print("  %s\n%*s", form, OPTION_WIDTH + 4, "");
        else
            cli_print("  %-*s  ", OPTION_WIDTH, form);
        cli_wrap_prose(OPTION_WIDTH + 4, option->help);
    }
}

static void print_examples(const struct cli_example *examples)
{
    cli_styled(CLI_BOLD, "\nExamples\n");
    for (const struct cli_example *example = examples; example->line; example++) {
        if (example->meaning)
            cli_styled(CLI_DIM, "  # %s\n", example->meaning);
        cli_print("  %s\n", example->line);
    }
}

static void print_command(const struct cli_command *command)
{
    cli_say(CLI_PLAIN, "tare %s: %s", command->name, command->summary);
    cli_styled(CLI_BOLD, "\nUsage\n");
    cli_print("  tare %s%s%s [OPTION]...\n", command->name, command->arguments ? " " : "",
              command->arguments ? command->arguments : "");
    if (command->details) {
        cli_print("\n  ");
        cli_wrap_prose(2, command->details);
    }
    if (command->options)
        print_options("Options", command->options);
    print_examples(command->examples);
    cli_styled(CLI_DIM, "\nEvery command takes --json, --url, --token-file and --timeout.\n");
}

static void print_commands(const char *group)
{
    static const struct cli_example first_steps[] = {
        {"tare unit add mega serial:/dev/ttyACM0", NULL},
        {"tare calibrate mega", NULL},
        {"tare profile atmega2560", NULL},
        {"tare gen atmega2560 --format c -o tare_constants.h", NULL},
        {0},
    };

    if (!group)
        cli_print("tare: timers as close to on time as the hardware allows, and never early\n\n");
    cli_styled(CLI_BOLD, "Usage\n");
    cli_print("  tare COMMAND [ARGUMENT]... [OPTION]...\n");
    if (!group)
        cli_print("  tare       (alone on a terminal: a prompt)\n");
    for (const struct cli_entry *entry = cli_commands; entry->command; entry++) {
        if (entry->heading && (!group || entry == cli_commands))
            cli_styled(CLI_BOLD, "\n%s\n", group ? "Commands" : entry->heading);
        if (is_in(entry->command, group))
            cli_print("  %-*s %s\n", NAME_WIDTH, entry->command->name, entry->command->summary);
    }
    if (!group) {
        print_options("Options, before or after the command", cli_global_options);
        print_examples(first_steps);
        cli_print("\n");
        cli_wrap_prose(0, "Exit status: 0 done, 1 failed, 2 wrong call, 3 no such thing, 4 refused "
                          "or out of date, 5 no daemon.");
    }
    cli_styled(CLI_DIM, "%s\"tare help COMMAND\" has its options and examples.\n",
               group ? "\n" : "");
}

static void describe_options(struct tare_value *owner, const struct cli_option *options)
{
    struct tare_value *list = cli_list();
    for (const struct cli_option *option = options; option && option->name; option++) {
        struct tare_value *item = cli_object();
        cli_must(tare_value_set_text(item, "name", option->name));
        cli_must(tare_value_set_text(item, "letter",
                                     option->letter ? (char[]){option->letter, '\0'} : NULL));
        cli_must(tare_value_set_text(item, "value", option->value));
        cli_must(tare_value_set_text(item, "help", option->help));
        cli_append_owned(list, NULL, item);
    }
    cli_set_owned(owner, "options", list);
}

static struct tare_value *describe(const struct cli_command *command)
{
    struct tare_value *value = cli_object();
    cli_must(tare_value_set_text(value, "name", command->name));
    cli_must(tare_value_set_text(value, "arguments", command->arguments));
    cli_must(tare_value_set_text(value, "summary", command->summary));
    cli_must(tare_value_set_text(value, "details", command->details));
    describe_options(value, command->options);
    for (const struct cli_example *example = command->examples; example->line; example++) {
        struct tare_value *item = cli_object();
        cli_must(tare_value_set_text(item, "line", example->line));
        cli_must(tare_value_set_text(item, "meaning", example->meaning));
        cli_append_owned(value, "examples", item);
    }
    return value;
}

static struct tare_value *describe_all(const char *group)
{
    struct tare_value *all = cli_object();
    describe_options(all, cli_global_options);
    for (const struct cli_entry *entry = cli_commands; entry->command; entry++) {
        struct tare_value *item = is_in(entry->command, group) ? describe(entry->command) : NULL;
        cli_append_owned(all, "commands", item);
    }
    return all;
}

void cli_help(struct cli_call *call, const struct cli_command *command)
{
    if (call->json)
        call->reply = command ? describe(command) : describe_all(call->args[0]);
    else if (command)
        print_command(command);
    else
        print_commands(call->args[0]);
}

static void run_help(struct cli_call *call)
{
    const char *first = call->args[0], *second = first ? call->args[1] : NULL;
    size_t taken = 0;
    const struct cli_command *command = first ? cli_command_find(first, second, &taken) : NULL;

    if (first && !command && (second || !cli_is_group(first)))
        cli_fail_command(first, second);
    else
        cli_help(call, command);
}

const struct cli_command cli_command_help = {
    .name = "help",
    .arguments = "[COMMAND]...",
    .summary = "list the commands, or explain one",
    .examples = CLI_EXAMPLES({"tare help unit add", "the options of one command, with examples"}),
    .offline = true,
    .run = run_help,
};
