#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "terminal.h"

int main(int argc, char **argv)
{
    const char *const *words = (const char *const *)argv + 1;
    size_t count = argc > 1 ? (size_t)argc - 1 : 0;
    struct cli_call call = {0};

    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    if (count > 1 && strcmp(words[0], "__complete") == 0)
        return cli_complete_for_shell(words + 1, count - 1);

    cli_catch_interrupt(true);
    bool parsed = cli_parse(&call, words, count);
    if (parsed && !call.command && !cli_flag(&call, "help") && !cli_flag(&call, "version")) {
        if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO))
            return cli_prompt(words, count);
        parsed = cli_fail(CLI_USAGE, "name a command; the prompt needs a terminal");
        cli_hint("\"tare help\" lists the commands");
    }
    return cli_run(&call, parsed);
}
