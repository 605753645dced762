#include "unit.h"

#include <string.h>

#include "address.h"

static struct tare_address parsed(const char *text)
{
    struct tare_address address;
    struct tare_error err;
    if (tare_address_parse(text, &address, &err) != TARE_OK)
        fail_msg("%s", err.text);
    return address;
}

static void paths_and_commands_are_kept_as_typed(void **state)
{
    (void)state;
    struct tare_address address = parsed("serial:/dev/serial/by-path/pci-0000:00:14.0");
    assert_int_equal(address.scheme, TARE_SCHEME_SERIAL);
    assert_string_equal(address.target, "/dev/serial/by-path/pci-0000:00:14.0");
    address = parsed("exec:ssh pi 'socat - tcp:x:1'");
    assert_int_equal(address.scheme, TARE_SCHEME_EXEC);
    assert_string_equal(address.target, "ssh pi 'socat - tcp:x:1'");
}

static void usb_ids_narrow_from_left_to_right(void **state)
{
    (void)state;
    static const struct {
        const char *text, *serial;
        int interface;
    } cases[] = {
        {"usb:2341:004A", "", -1},
        {"usb:2341:4a:8573", "8573", -1},
        {"usb:2341:004a:8573:2", "8573", 2},
        {"usb:2341:004a::0", "", 0},
        {"usb:2341:004a:F4:12:FA:", "F4:12:FA", -1},
        {"usb:2341:004a:F4:12:10:1", "F4:12:10", 1},
    };
    for (size_t i = 0; i < TARE_COUNT(cases); i++) {
        struct tare_usb_id id = parsed(cases[i].text).usb;
        assert_int_equal(id.vendor, 0x2341);
        assert_int_equal(id.product, 0x4A);
        assert_string_equal(id.serial, cases[i].serial);
        assert_int_equal(id.interface, cases[i].interface);
    }
}

static void hosts_are_names_or_addresses(void **state)
{
    (void)state;
    struct tare_address address = parsed("rfc2217:rack-2.example:4001");
    assert_int_equal(address.scheme, TARE_SCHEME_RFC2217);
    assert_string_equal(address.target, "rack-2.example");
    assert_int_equal(address.port, 4001);
    address = parsed("tcp:[::1]:65535");
    assert_string_equal(address.target, "::1");
    assert_int_equal(address.port, 65535);
}

static void a_wrong_link_is_told_what_is_wrong(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "use serial:PATH"},
        {"telnet:host:23", "use serial:PATH"},
        {"/dev/ttyACM0", "put serial: before"},
        {"serial:", "absolute"},
        {"serial:ttyACM0", "absolute"},
        {"serial:/dev/tty\nACM0", "control characters"},
        {"usb:2341", "VID:PID"},
        {"usb:2341:", "VID:PID"},
        {"usb:12345:1", "VID:PID"},
        {"usb:0x23:1", "VID:PID"},
        {"usb:1:2:F4:FA", "interface"},
        {"usb:1:2:serial:256", "interface"},
        {"tcp:host", "HOST:PORT"},
        {"tcp:host:0", "HOST:PORT"},
        {"tcp:host:65536", "HOST:PORT"},
        {"tcp:host:-1", "HOST:PORT"},
        {"tcp::23", "the host"},
        {"tcp:[]:23", "the host"},
        {"tcp:[:23", "the host"},
        {"tcp:::1:23", "brackets"},
        {"rfc2217://host:23", "the host"},
        {"exec:  ", "missing"},
    };
    for (size_t i = 0; i < TARE_COUNT(cases); i++) {
        struct tare_address address;
        struct tare_error err;
        assert_int_equal(tare_address_parse(cases[i][0], &address, &err), TARE_ERR_INVALID);
        if (!strstr(err.text, cases[i][1]))
            fail_msg("%s", err.text);
    }
}

static void a_long_link_is_refused_and_never_cut(void **state)
{
    (void)state;
    char text[TARE_ADDRESS_SIZE + 1] = "exec:";
    memset(text + 5, 'x', TARE_ADDRESS_SIZE - 5);
    struct tare_address address;
    assert_int_equal(tare_address_parse(text, &address, NULL), TARE_ERR_INVALID);
    text[TARE_ADDRESS_SIZE - 1] = '\0';
    assert_string_equal(parsed(text).target, text + 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_and_commands_are_kept_as_typed),
        cmocka_unit_test(usb_ids_narrow_from_left_to_right),
        cmocka_unit_test(hosts_are_names_or_addresses),
        cmocka_unit_test(a_wrong_link_is_told_what_is_wrong),
        cmocka_unit_test(a_long_link_is_refused_and_never_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
