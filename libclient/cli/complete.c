
#include <inttypes.h>
#include <string.h>

#include "commands.h"

#define TIMEOUT_MS 2000
#define RUNS_OFFERED 10
/* A shell inserts a completion unquoted, and names come from whatever answers at the URL. */
#define HARMLESS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.:/=+,@"

/* What the words before the last one say. */
struct line {
    const struct cli_command *command;
    const struct cli_option *pending; /* Waits for its value. */
    const char *plain[3], *url;       /* The first words that are no option. */
    size_t plain_count, command_words;
    struct cli_completion completion;
};

static void offer_part(struct line *line, const char *word, size_t length)
{
    struct cli_completion *completion = &line->completion;
    const char *whole =
        cli_format("%.*s%.*s", (int)completion->fixed, completion->typed, (int)length, word);
    bool wanted = length > 0 && strspn(whole, HARMLESS) == strlen(whole) &&
                  strncmp(whole, completion->typed, strlen(completion->typed)) == 0;

    TARE_EACH (known, completion->words, NULL)
        wanted &= !cli_text_is(known, NULL, whole);
    cli_must(tare_value_append_text(completion->words, NULL, wanted ? whole : NULL));
}

static void offer(struct line *line, const char *word)
{
    offer_part(line, word, strlen(word));
}

static void offer_command_word(struct line *line, const char *name, const char *group)
{
    size_t first = strcspn(name, " ");
    if (!group)
        offer_part(line, name, first);
    else if (name[first] && strlen(group) == first && strncmp(name, group, first) == 0)
        offer(line, name + first + 1);
}

static void offer_commands(struct line *line, const char *group)
{
    for (const struct cli_entry *entry = cli_commands; entry->command; entry++)
        offer_command_word(line, entry->command->name, group);
    if (group && !cli_is_group(group))
        for (const struct cli_alias *alias = cli_aliases; alias->name; alias++)
            offer_command_word(line, alias->name, group);
}

static void offer_options(struct line *line, const struct cli_option *options)
{
    for (const struct cli_option *option = options; option && option->name; option++)
        offer(line, cli_format("--%s", option->name));
}

static void offer_each(struct line *line, const struct tare_value *list, const char *path)
{
    TARE_EACH (item, list, NULL) {
        int64_t id = cli_int(item, path);
        offer(line, id > 0 ? cli_format("%" PRId64, id) : cli_text(item, path));
    }
}

static void offer_from_boards(struct line *line, const struct tare_value *boards, bool builds)
{
    const char *first = line->plain[line->command_words];
    bool named = false;

    TARE_EACH (board, boards, NULL)
        named |= first && cli_text_is(board, "name", first);
    TARE_EACH (board, boards, NULL) {
        if (named && !cli_text_is(board, "name", first))
            continue;
        if (!builds)
            offer_each(line, tare_value_get(board, "clocks"), "name");
        else
            TARE_EACH (clock, board, "clocks")
                offer_each(line, tare_value_get(clock, "profiles"), "build.id");
    }
}

static void offer_names(struct line *line, struct tare_client *client, const char *kind)
{
    CLI_VALUE *list = NULL, *filter = cli_object();

    cli_must(tare_value_set_int(filter, "limit", RUNS_OFFERED));
    if (strcmp(kind, "UNIT") == 0 && tare_unit_list(client, &list) == TARE_OK)
        offer_each(line, list, "name");
    if (strcmp(kind, "BOARD") == 0 && tare_board_list(client, &list) == TARE_OK)
        offer_each(line, list, "name");
    if (strcmp(kind, "LINK") == 0 && tare_port_list(client, &list) == TARE_OK)
        offer_each(line, list, "link");
    if (strcmp(kind, "RUN") == 0 && tare_run_list(client, filter, &list) == TARE_OK)
        offer_each(line, list, "id");
    if ((strcmp(kind, "CLOCK") == 0 || strcmp(kind, "BUILD") == 0) &&
        tare_board_list(client, &list) == TARE_OK)
        offer_from_boards(line, list, strcmp(kind, "BUILD") == 0);
}

static void offer_values(struct line *line, const char *kind)
{
    if (strchr(kind, '|')) {
        for (; *kind; kind += strcspn(kind, "|"), kind += *kind == '|')
            offer_part(line, kind, strcspn(kind, "|"));
    } else if (strcmp(kind, "FILE") == 0 || strcmp(kind, "PATH") == 0 ||
               strcmp(kind, "IMAGE") == 0) {
        line->completion.files = true;
    } else if (strcmp(kind, "COMMAND") == 0) {
        if (line->plain_count < 3)
            offer_commands(line, line->plain[1]);
    } else {
        struct tare_client *client = cli_need(tare_client_new());
        tare_client_set_timeout(client, TIMEOUT_MS);
        if (!line->url || tare_client_set_url(client, line->url) == TARE_OK)
            offer_names(line, client, kind);
        tare_client_free(client);
    }
}

static void offer_argument(struct line *line)
{
    const char *name = line->command->arguments ? line->command->arguments : "";

    for (size_t i = line->command_words; i < line->plain_count; i++) {
        size_t length = strcspn(name, " .");
        if (name[length] != '.')
            name += length + (name[length] == ' ');
    }
    name += *name == '[';
    const char *kind = cli_format("%.*s", (int)strcspn(name, "] ."), name);
    if (*kind)
        offer_values(line, kind);
    else
        offer_options(line, line->command->options);
}

static void read_word(struct line *line, const char *word)
{
    const struct cli_option *option = line->pending;
    const char *value = word;

    line->pending = NULL;
    if (!option && word[0] == '-' && word[1]) {
        option = cli_option_find(line->command, word, &value);
        line->pending = option && option->value && !value ? option : NULL;
    } else if (!option) {
        if (line->plain_count < TARE_COUNT(line->plain))
            line->plain[line->plain_count] = word;
        if (++line->plain_count <= 2)
            line->command = cli_command_find(line->plain[0], line->plain[1], &line->command_words);
    }
    if (option && value && strcmp(option->name, "url") == 0)
        line->url = value;
}

struct cli_completion cli_complete(const char *const *words, size_t count)
{
    const char *typed = words[count - 1], *attached = NULL;
    struct line line = {.completion = {.typed = typed, .words = cli_list()}};

    for (size_t i = 0; i + 1 < count; i++)
        read_word(&line, words[i]);
    const struct cli_option *option = cli_option_find(line.command, typed, &attached);
    if (line.pending) {
        offer_values(&line, line.pending->value);
    } else if (option && option->value && attached) {
        line.completion.fixed = (size_t)(attached - typed);
        offer_values(&line, option->value);
    } else if (typed[0] == '-') {
        offer_options(&line, line.command ? line.command->options : NULL);
        offer_options(&line, cli_global_options);
    } else {
        if (line.plain_count < 2)
            offer_commands(&line, line.plain[0]);
        if (line.command)
            offer_argument(&line);
    }
    return line.completion;
}

int cli_complete_for_shell(const char *const *words, size_t count)
{
    struct cli_completion completion = cli_complete(words, count);

    if (completion.files)
        cli_print(":files\n");
    TARE_EACH (word, completion.words, NULL)
        cli_print("%s\n", cli_text(word, NULL));
    tare_value_free(completion.words);
    return 0;
}
