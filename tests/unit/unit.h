/* cmocka, after the headers that it needs and does not include. */
#ifndef TARE_UNIT_H
#define TARE_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* cmocka's own range check is unsigned. */
#define assert_between(value, low, high)                                                        \
    do {                                                                                        \
        const double value_ = (double)(value);                                                  \
        if (!(value_ >= (double)(low) && value_ <= (double)(high)))                             \
            fail_msg("%s is %g, not in %g..%g", #value, value_, (double)(low), (double)(high)); \
    } while (0)

#endif
