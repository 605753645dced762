#include "commands.h"
#include "table.h"

static void show_ports(const struct tare_value *ports)
{
    struct cli_table *table = cli_table_new("PORT|LINK|~DESCRIPTION|~BUSY WITH");

    TARE_EACH (port, ports, NULL) {
        cli_cell_text(table, cli_text(port, "path"));
        cli_cell(table, CLI_BOLD, "%s", cli_text(port, "link"));
        cli_cell_text(table, cli_text(port, "description"));
        cli_cell(table, CLI_DOUBTFUL, "%s", cli_text(port, "busy_by"));
    }
    cli_table_list(table, "The daemon's host has no serial port. Is the board plugged in?");
}

const struct cli_command cli_command_ports = {
    .name = "ports",
    .summary = "list the serial ports of the daemon's host",
    .details =
        "Each comes with the link to give \"tare unit add\". Nothing is written to any port.",
    .examples = CLI_EXAMPLES({"tare ports", NULL}),
    .fetch = tare_port_list,
    .show = show_ports,
};
