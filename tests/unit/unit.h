/* cmocka, after the headers that it needs and does not include. */
#ifndef TARE_UNIT_H
#define TARE_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* cmocka's own range check is unsigned. */
#define assert_between(value, low, high)                                              \
    do {                                                                              \
        const __auto_type value_ = (value);                                           \
        const __auto_type low_ = (low);                                               \
        const __auto_type high_ = (high);                                             \
        if (!((double)value_ >= (double)low_ && (double)value_ <= (double)high_))     \
            fail_msg("%s is %g, not in %g..%g", #value, (double)value_, (double)low_, \
                     (double)high_);                                                  \
    } while (0)

#endif
