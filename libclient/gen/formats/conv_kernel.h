#ifndef TARE_CONV1_KERNEL
#define TARE_CONV1_KERNEL

#include <stdint.h>

/* The multipliers are constants, so most of this folds away. */
#ifdef __GNUC__
#define TARE_CONV1_INLINE static __inline__ __attribute__((always_inline))
#else
#define TARE_CONV1_INLINE static inline
#endif

/* Each core has its own way to a * b + c: tare_conv1_wide() gives its 64 bits, and tare_conv1_low()
 * and tare_conv1_high() one half each. */
struct tare_conv1_pair {
    uint32_t low, high;
};

#if defined(__AVR_HAVE_MUL__) && defined(__OPTIMIZE__) && !defined(__clang__) && __GNUC__ >= 5

/* Adds up the byte products of column k. b must be a constant; its zero bytes are left out. */
/* clang-format off */
#define TARE_CONV1_COLUMN(k, accumulate)                                       \
    ".irp j,0,1,2,3\n"                                                         \
    ".if (" k " >= \\j) && (" k " - \\j < 4) && ((%[b] >> (8 * \\j)) & 255)\n" \
    "ldi %[byte], (%[b] >> (8 * \\j)) & 255\n"                                 \
    "mul %r[a] + " k " - \\j, %[byte]\n" accumulate ".endif\n.endr\n"
#define TARE_CONV1_ADD3(x, y, z) "add " x ", r0\nadc " y ", r1\nadc " z ", %[zero]\n"
#define TARE_CONV1_OPERANDS [byte] "=&d"(byte) : [a] "r"(a), [b] "n"(b), [zero] "r"((uint8_t)0)

TARE_CONV1_INLINE struct tare_conv1_pair tare_conv1_wide(uint32_t a, uint32_t b, uint32_t c)
{
    struct tare_conv1_pair sum = {0, 0};
    uint8_t byte;

    if (b)
        __asm__(TARE_CONV1_COLUMN("0", TARE_CONV1_ADD3("%A0", "%B0", "%C0"))
                TARE_CONV1_COLUMN("1", TARE_CONV1_ADD3("%B0", "%C0", "%D0"))
                TARE_CONV1_COLUMN("2", TARE_CONV1_ADD3("%C0", "%D0", "%A1"))
                TARE_CONV1_COLUMN("3", TARE_CONV1_ADD3("%D0", "%A1", "%B1"))
                TARE_CONV1_COLUMN("4", TARE_CONV1_ADD3("%A1", "%B1", "%C1"))
                TARE_CONV1_COLUMN("5", TARE_CONV1_ADD3("%B1", "%C1", "%D1"))
                TARE_CONV1_COLUMN("6", "add %C1, r0\nadc %D1, r1\n") "clr r1"
                : "+&r"(sum.low), "+&r"(sum.high), TARE_CONV1_OPERANDS);
    if (!__builtin_constant_p(c) || c)
        __asm__("add %A0, %A2\nadc %B0, %B2\nadc %C0, %C2\nadc %D0, %D2\n"
                "adc %A1, r1\nadc %B1, r1\nadc %C1, r1\nadc %D1, r1"
                : "+&r"(sum.low), "+&r"(sum.high) : "r"(c));
    return sum;
}

TARE_CONV1_INLINE uint32_t tare_conv1_low(uint32_t a, uint32_t b, uint32_t c)
{
    uint8_t byte;

    if (b <= 1)
        return a * b + c;
    __asm__(TARE_CONV1_COLUMN("0", TARE_CONV1_ADD3("%A0", "%B0", "%C0") "adc %D0, %[zero]\n")
            TARE_CONV1_COLUMN("1", TARE_CONV1_ADD3("%B0", "%C0", "%D0"))
            TARE_CONV1_COLUMN("2", "add %C0, r0\nadc %D0, r1\n")
            TARE_CONV1_COLUMN("3", "add %D0, r0\n") "clr r1"
            : "+&r"(c), TARE_CONV1_OPERANDS);
    return c;
}

/* A finished low column's register is cleared to take a high one, so four are enough. The three
 * low bytes of c are the start; its top byte joins once there is room for the carry. */
TARE_CONV1_INLINE uint32_t tare_conv1_high(uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t sum = c & 0xffffffu;
    uint8_t byte;

    if (!b)
        return 0;
    __asm__(TARE_CONV1_COLUMN("0", TARE_CONV1_ADD3("%A0", "%B0", "%C0") "adc %D0, %[zero]\n")
            "clr %A0\n"
            TARE_CONV1_COLUMN("1", TARE_CONV1_ADD3("%B0", "%C0", "%D0")) "clr %B0\n"
            TARE_CONV1_COLUMN("2", TARE_CONV1_ADD3("%C0", "%D0", "%A0")) "clr %C0\n"
            "add %D0, %[top]\nadc %A0, %[zero]\n"
            TARE_CONV1_COLUMN("3", TARE_CONV1_ADD3("%D0", "%A0", "%B0")) "clr %D0\n"
            TARE_CONV1_COLUMN("4", TARE_CONV1_ADD3("%A0", "%B0", "%C0"))
            TARE_CONV1_COLUMN("5", TARE_CONV1_ADD3("%B0", "%C0", "%D0"))
            TARE_CONV1_COLUMN("6", "add %C0, r0\nadc %D0, r1\n") "clr r1"
            : "+&r"(sum), TARE_CONV1_OPERANDS, [top] "r"((uint8_t)(c >> 24)));
    return sum;
}
/* clang-format on */

#else

TARE_CONV1_INLINE uint32_t tare_conv1_low(uint32_t a, uint32_t b, uint32_t c)
{
    return a * b + c;
}

TARE_CONV1_INLINE struct tare_conv1_pair tare_conv1_wide(uint32_t a, uint32_t b, uint32_t c)
{
    struct tare_conv1_pair sum;
#if defined(__thumb__) && !defined(__thumb2__)
    /* There is no long multiply, and the library's is a full 64 by 64 bits. */
    const uint32_t a0 = a & 0xffff, a1 = a >> 16, b0 = b & 0xffff, b1 = b >> 16;
    const uint32_t first = a0 * b0 + (c & 0xffff);
    const uint32_t second = a1 * b0 + (first >> 16) + (c >> 16);
    const uint32_t third = a0 * b1 + (second & 0xffff);

    sum.high = a1 * b1 + (second >> 16) + (third >> 16);
#else
    sum.high = (uint32_t)(((uint64_t)a * b + c) >> 32);
#endif
    sum.low = a * b + c;
    return sum;
}

TARE_CONV1_INLINE uint32_t tare_conv1_high(uint32_t a, uint32_t b, uint32_t c)
{
    return tare_conv1_wide(a, b, c).high;
}

#endif

#ifdef __AVR__ /* Where even a shift by 32 is a library call. */
union tare_conv1_halves {
    uint64_t whole;
    struct tare_conv1_pair pair;
};
#endif

TARE_CONV1_INLINE uint32_t tare_conv1_top(uint64_t x)
{
#ifdef __AVR__
    const union tare_conv1_halves halves = {x};

    return halves.pair.high;
#else
    return (uint32_t)(x >> 32);
#endif
}

TARE_CONV1_INLINE uint64_t tare_conv1_join(uint32_t high, uint32_t low)
{
#ifdef __AVR__
    union tare_conv1_halves halves;

    halves.pair.low = low;
    halves.pair.high = high;
    return halves.whole;
#else
    return (uint64_t)high << 32 | low;
#endif
}

/* x * whole + (x * fraction + bias) / 2^32 */
TARE_CONV1_INLINE uint32_t tare_conv1_short(uint32_t x, uint32_t whole, uint32_t fraction,
                                            uint32_t bias)
{
    return tare_conv1_low(x, whole, tare_conv1_high(x, fraction, bias));
}

#if defined(__ARM_ARCH_6M__) && defined(__GNUC__)
#define TARE_CONV1_M0
#endif

/* On Cortex-M0, GCC at -O2 spells a product with a known constant as a dozen shifts and adds. */
TARE_CONV1_INLINE uint32_t tare_conv1_hidden(uint32_t b)
{
#ifdef TARE_CONV1_M0
    if (b > 0xffff)
        __asm__("" : "+l"(b));
#endif
    return b;
}

/* The low 64 bits of a * b + c. */
TARE_CONV1_INLINE uint64_t tare_conv1_long(uint64_t a, uint32_t b, uint32_t c)
{
#ifdef TARE_CONV1_M0
    if (b > 0xffff) { /* Four products of halves, for which the compiler runs out of registers. */
        uint32_t low = (uint32_t)a, high = tare_conv1_top(a), p, q;

        /* clang-format off */
        __asm__(".syntax unified\n"
                "muls %[high], %[b]\n"
                "lsrs %[p], %[low], #16\nuxth %[low], %[low]\n"
                "lsrs %[q], %[b], #16\nmuls %[q], %[p]\nadds %[high], %[q]\n"
                "lsrs %[q], %[b], #16\nuxth %[b], %[b]\n"
                "muls %[q], %[low]\nmuls %[p], %[b]\nmuls %[low], %[b]\n"
                "movs %[b], #0\nadds %[low], %[c]\nadcs %[high], %[b]\n"
                "lsls %[b], %[p], #16\nlsrs %[p], #16\nadds %[low], %[b]\nadcs %[high], %[p]\n"
                "lsls %[b], %[q], #16\nlsrs %[q], #16\nadds %[low], %[b]\nadcs %[high], %[q]"
                : [low] "+&l"(low), [high] "+&l"(high), [b] "+&l"(b), [p] "=&l"(p), [q] "=&l"(q)
                : [c] "l"(c) : "cc");
        /* clang-format on */
        return tare_conv1_join(high, low);
    }
#endif
    const struct tare_conv1_pair sum = tare_conv1_wide((uint32_t)a, b, c);

    return tare_conv1_join(tare_conv1_low(tare_conv1_top(a), b, sum.high), sum.low);
}

/* (x * num + round) >> shift, for a result that fits though the product may not. */
TARE_CONV1_INLINE uint64_t tare_conv1_shifted(uint64_t x, uint32_t num, uint32_t round, int shift)
{
#ifdef __AVR__ /* Shifts are slow here, so the constants are shifted instead. */
    const uint32_t x0 = (uint32_t)x, x1 = tare_conv1_top(x), whole = num >> shift;
    const uint32_t fraction = num << (31 - shift) << 1, bias = round << (31 - shift) << 1;
    const struct tare_conv1_pair part =
        tare_conv1_wide(x1, fraction, tare_conv1_high(x0, fraction, bias));
    const struct tare_conv1_pair sum = tare_conv1_wide(x0, whole, part.low);

    return tare_conv1_join(tare_conv1_low(x1, whole, part.high + sum.high), sum.low);
#else
    const uint32_t dropped = (uint32_t)x & (((uint32_t)1 << shift) - 1);

    if (((uint64_t)num + 1) << shift >> 32)
        return tare_conv1_long(x >> shift, num,
                               (uint32_t)(((uint64_t)dropped * num + round) >> shift));
    return tare_conv1_long(x >> shift, num, (dropped * tare_conv1_hidden(num) + round) >> shift);
#endif
}

/* What an estimate of x * part / den lacks, which is at most three. The remainder tells, and for
 * all but the largest divisors the low words alone give it. */
TARE_CONV1_INLINE uint8_t tare_conv1_lack(uint64_t x, uint32_t part, uint32_t den,
                                          struct tare_conv1_pair estimate, int up)
{
    uint8_t lack = 0;

    if (den <= 0x40000000u) {
        uint32_t rest = tare_conv1_low((uint32_t)x, part, 0) - tare_conv1_low(estimate.low, den, 0);

        for (; rest >= den; rest -= den)
            lack++;
        return (uint8_t)(lack + (up && rest));
    }
    const struct tare_conv1_pair have = tare_conv1_wide((uint32_t)x, part, 0);
    const struct tare_conv1_pair used = tare_conv1_wide(estimate.low, den, 0);
    uint64_t rest = tare_conv1_join(tare_conv1_low(tare_conv1_top(x), part, have.high), have.low) -
                    tare_conv1_join(tare_conv1_low(estimate.high, den, used.high), used.low);

    for (; rest >= den; rest -= den)
        lack++;
    return (uint8_t)(lack + (up && rest));
}

/* x * (whole + part / den), where m1:m0 is 2^64 * part / den rounded down. That rounding and the
 * three low words that the estimate drops each lose less than one. */
TARE_CONV1_INLINE uint64_t tare_conv1_exact(uint64_t x, uint32_t whole, uint32_t part, uint32_t den,
                                            uint32_t m1, uint32_t m0, int up)
{
#ifdef TARE_CONV_DIVIDE
    const uint64_t num = (uint64_t)whole * den + part;

    (void)m1;
    (void)m0;
    return x / den * num + (x % den * num + (up ? den - 1 : 0)) / den;
#else
    const uint32_t x0 = (uint32_t)x, x1 = tare_conv1_top(x);
    struct tare_conv1_pair sum = {tare_conv1_high(x0, m1, 0), 0};

    if (x1) {
        const uint32_t cross = tare_conv1_high(x1, m0, 0), both = sum.low + cross;

        sum = tare_conv1_wide(x1, m1, both);
        if (both < cross)
            sum.high++;
    }
    const uint8_t lack = tare_conv1_lack(x, part, den, sum, up);

    sum.low += lack;
    if (sum.low < lack)
        sum.high++;
    const struct tare_conv1_pair total = tare_conv1_wide(x0, whole, sum.low);

    return tare_conv1_join(tare_conv1_low(x1, whole, sum.high + total.high), total.low);
#endif
}

#endif
