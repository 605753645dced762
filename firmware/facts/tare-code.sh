#!/bin/sh
# A compiler launcher that leaves, where the object would go, a checksum of the code. It sums the
# assembly, less all that is not code: comments, paths, line numbers and the numbers of labels.
# tare-facts.sh makes the fact timer_code of these sums.
#
# usage: tare-code.sh CC [FLAG]... -o FILE SOURCE
set -eu
export LC_ALL=C
previous=''
for word; do
    [ "$previous" != -o ] || file=$word
    case $word in *.c | *.cc | *.cpp | *.cxx) source=$word ;; esac
    previous=$word
done

# The probe's own files, and those that use the constants, are callers of the timer.
if grep -Eq '^ *# *include *["<]tare_(probe|facts|constants)\.h' "$source"; then
    : >"$file"
    exit
fi

# With LTO the object would hold no code yet. The three macros are the probe's switch, the speed of
# its console, and a constant that is itself baked.
set -- "$@" -S -w -g0 -fno-lto -fno-verbose-asm -fno-record-gcc-switches \
    -ffunction-sections -fdata-sections -UTARE_PROBE -UTARE_BAUD -UPICO_TIME_SLEEP_OVERHEAD_ADJUST_US
# An assertion holds its file and line. Code that makes names of the line needs the real one.
"$@" -U__FILE__ -D__FILE__='""' -U__LINE__ -D__LINE__=1 2>/dev/null || "$@"

code=$(awk '
    /^[ \t]*([#;@]|\/[\/*]|$)/ || $1 ~ /^\.(file|ident|loc|size|cfi_.*)$/ { next }
    # A string literal may be a version or a date. A named table of bytes is written the same way.
    /^[^ \t]*:/ { literal = /^\.L/ }
    literal && $1 ~ /^\.(string|asci[iz])$/ { next }
    {
        for (line = ""; match($0, /\.L[A-Za-z_]*[0-9_]+|[A-Za-z_]\.[0-9]+/); $0 = substr($0, after)) {
            after = RSTART + RLENGTH
            label = substr($0, RSTART, RLENGTH)
            if (!(label in number))
                number[label] = ++labels
            line = line substr($0, 1, RSTART) number[label]
        }
        print line $0
    }' "$file")
{
    case $code in *:*) printf '%s\n' "$code" | cksum ;; esac # With no label there is no code.
    case $code in *tare_clock_adjust:*) echo tare ;; esac
} >"$file"
