#!/bin/sh
# A compiler launcher for RIOT's own build of a module. For a source on the timer's path it leaves
# the checksum of tare-code.sh in place of the object, and for any other an empty file.
#
# usage: code.sh BAKED_FOLDER CC [FLAG]... -o FILE SOURCE
set -eu
here=$(dirname "$0") baked=$1
shift

# What tare adds to an application must not count, or it would never agree with its probe.
previous='' includes=-I$here/neutral
for word; do
    shift
    [ "$previous" != -o ] || file=$word
    case $word in
    "-I$baked/include") ;;
    -I*) set -- "$@" ${includes:+"$includes"} "$word" && includes='' ;;
    */weak_sleep.h) set -- "$@" /dev/null ;;
    *) set -- "$@" "$word" ;;
    esac
    previous=$word
done

# The clocks and the scheduler's hooks; and of core/ and cpu/, what serves an interrupt, wakes a
# thread, and starts the processor and its clocks.
case ${word#"$RIOTBASE"/} in
sys/* | */timer*.c | */pm.c | */irq.c | */irq_arch.c | */sched.c | */mutex.c | */thread.c | \
    */thread_arch.c | */cpu.c | */*_cpu.c | */*clock*.c | */*clk*.c)
    exec sh "$here/../../facts/tare-code.sh" "$@" -include "$here/neutral/no_probe.h"
    ;;
esac
: >"$file"
echo "$file: $word" >"${file%.o}.d"
