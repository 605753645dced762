
#include <glob.h>
#include <histedit.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "gen_files.h"
#include "places.h"
#include "terminal.h"

#define HISTORY_LINES 1000
#define NEEDS_QUOTING " \t'\"\\"

struct session {
    const char *const *options;
    size_t option_count;
    EditLine *editor;
    History *history;
    const char *history_path;
};

/* The session's options, then the typed words, with room for one more. */
static const char **with_options(const struct session *session, const char **typed, size_t count)
{
    const char **words = cli_calloc(session->option_count + count + 1, sizeof(*words));
    for (size_t i = 0; i < session->option_count + count; i++)
        words[i] =
            i < session->option_count ? session->options[i] : typed[i - session->option_count];
    return words;
}

static void add_files(struct cli_completion *completion)
{
    glob_t found = {0};

    if (glob(cli_format("%s*", completion->typed + completion->fixed), GLOB_MARK, NULL, &found) ==
        0) {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            const char *word =
                cli_format("%.*s%s", (int)completion->fixed, completion->typed, found.gl_pathv[i]);
            if (strncmp(word, completion->typed, strlen(completion->typed)) == 0)
                cli_must(tare_value_append_text(completion->words, NULL, word));
        }
    }
    globfree(&found);
}

/* Inserts what all the candidates share; if that is nothing, lists them. */
static unsigned char apply(EditLine *editor, const struct cli_completion *completion)
{
    const char *first = cli_text(completion->words, "0");
    size_t count = tare_value_count(completion->words, NULL), shared = strlen(first);
    const char *addition = NULL, *all = NULL;

    if (count == 0)
        return CC_ERROR;
    TARE_EACH (word, completion->words, NULL) {
        while (strncmp(first, cli_text(word, NULL), shared) != 0 || (first[shared] & 0xC0) == 0x80)
            shared--;
        cli_join(&all, "  ", "%s", cli_text(word, NULL));
    }
    for (size_t i = strlen(completion->typed); i < shared; i++)
        cli_join(&addition, "", "%s%c", strchr(NEEDS_QUOTING, first[i]) ? "\\" : "", first[i]);
    if (count == 1 && first[shared - 1] != '/')
        cli_join(&addition, "", " ");
    if (addition) {
        el_insertstr(editor, addition);
    } else {
        cli_print("\n");
        cli_say(CLI_PLAIN, "%s", all);
    }
    return addition ? CC_REFRESH : CC_REDISPLAY;
}

static unsigned char on_tab(EditLine *editor, int key)
{
    Tokenizer *tokenizer = cli_need(tok_init(NULL));
    struct session *session = NULL;
    const char **typed = NULL;
    int count = 0, at = 0, offset = 0;
    unsigned char action = CC_ERROR;

    (void)key;
    el_get(editor, EL_CLIENTDATA, &session);
    if (tok_line(tokenizer, el_line(editor), &count, &typed, &at, &offset) == 0) {
        size_t skipped = at > 0 && strcmp(typed[0], "tare") == 0, before = (size_t)at - skipped;
        const char **words = with_options(session, typed + skipped, before);
        const char *last = cli_format("%.*s", offset, at < count ? typed[at] : "");
        words[session->option_count + before] = last;

        struct cli_completion completion = cli_complete(words, session->option_count + before + 1);
        if (completion.files)
            add_files(&completion);
        action = apply(editor, &completion);
        tare_value_free(completion.words);
    }
    tok_end(tokenizer);
    return action;
}

static char *prompt_text(EditLine *editor)
{
    static char text[] = "tare> ";
    (void)editor;
    return text;
}

/* Makes the folders on the way. NULL if there is no home; history then lasts for the session. */
static const char *make_history_path(void)
{
    const char *path = cli_state_path("history");

    if (path)
        cli_make_folders(path, 0700);
    return path;
}

static void open_session(struct session *session)
{
    HistEvent event;

    /* libedit drops what the locale cannot spell, and a container often has no locale at all. */
    if (!setlocale(LC_CTYPE, "") || (MB_CUR_MAX == 1 && cli_has_utf8()))
        setlocale(LC_CTYPE, "C.UTF-8");
    session->editor = cli_need(el_init("tare", stdin, stdout, stderr));
    session->history = cli_need(history_init());
    session->history_path = make_history_path();
    history(session->history, &event, H_SETSIZE, HISTORY_LINES);
    history(session->history, &event, H_SETUNIQUE, 1);
    if (session->history_path)
        history(session->history, &event, H_LOAD, session->history_path);

    el_set(session->editor, EL_CLIENTDATA, session);
    el_set(session->editor, EL_EDITOR, "emacs");
    el_set(session->editor, EL_SIGNAL, 1);
    el_set(session->editor, EL_PROMPT, prompt_text);
    el_set(session->editor, EL_HIST, history, session->history);
    /* The narrow form of this call leaks its two texts. */
    el_wset(session->editor, EL_ADDFN, L"tare-complete", L"Complete a word", on_tab);
    el_set(session->editor, EL_BIND, "^I", "tare-complete", NULL);
    el_set(session->editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(session->editor, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_source(session->editor, NULL);
}

static void run_words(const struct session *session, const char **typed, size_t count)
{
    size_t skipped = strcmp(typed[0], "tare") == 0; /* As pasted from an example. */
    const char **words = with_options(session, typed + skipped, count - skipped);
    struct cli_call call = {0};

    cli_run(&call, cli_parse(&call, words, session->option_count + count - skipped));
}

/* Returns false when the line ends the session. */
static bool run_line(const struct session *session, const char *line)
{
    Tokenizer *tokenizer = cli_need(tok_init(NULL));
    const char **typed = NULL;
    int count = 0;
    HistEvent event;

    bool whole = tok_str(tokenizer, line, &count, &typed) == 0;
    bool ends =
        whole && count > 0 && (strcmp(typed[0], "exit") == 0 || strcmp(typed[0], "quit") == 0);
    if (!whole || (count > 0 && !ends)) {
        history(session->history, &event, H_ENTER, line);
        if (session->history_path)
            history(session->history, &event, H_SAVE, session->history_path);
    }
    if (!whole) {
        cli_fail(CLI_USAGE, "the line ends inside a quote, or in a backslash");
        cli_take_failure();
    } else if (count > 0 && !ends) {
        run_words(session, typed, (size_t)count);
    }
    tok_end(tokenizer);
    return !ends;
}

int cli_prompt(const char *const *options, size_t count)
{
    struct session session = {.options = options, .option_count = count};

    open_session(&session);
    cli_catch_interrupt(false);
    cli_say(CLI_DIM, "tare %s. \"help\" lists the commands, Tab completes, Ctrl-D leaves.",
            tare_version());
    for (bool more = true; more;) {
        const size_t mark = cli_pool_mark();
        int length = 0;
        cli_forget_interrupt();
        const char *line = el_gets(session.editor, &length);
        if (line && length > 0) {
            more = run_line(&session, line);
        } else {
            more = cli_interrupted(); /* Ctrl-C drops the line; Ctrl-D leaves. */
            cli_print("\n");
        }
        cli_pool_release(mark);
    }
    history_end(session.history);
    el_end(session.editor);
    return 0;
}
