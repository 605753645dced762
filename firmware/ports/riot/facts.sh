#!/bin/sh
# Writes a RIOT build's facts into FOLDER: "facts" for `tare gen`, and "tare_facts.h" for the probe.
#
# usage: facts.sh FOLDER RIOTBASE MCU MODULES DEFINES LINK_FLAGS SUMS CC [FLAG]...
#
# SUMS is the files that code.sh left.
set -euf
export LC_ALL=C
here=$(dirname "$0")
common=$here/../../facts/tare-facts.sh
folder=$1 riot=$2 mcu=$3 modules=$4 defines=$5 link_flags=$6 sums=$7
shift 7

# Not RIOT_VERSION, which changes with the name of the branch and with the application.
revision() {
    if [ -e "$riot/.git" ]; then
        git -C "$riot" rev-parse HEAD | cut -c 1-10
    elif [ -f "$riot/VERSION" ]; then
        sed -n 's/^RIOT_VERSION *[:?]*= *//p' "$riot/VERSION"
    fi
}

# Only the compiler can work out CLOCK_CORECLOCK.
cpu_hz() {
    if ! "$@" -fno-lto -w -c "$here/cpu_hz.c" -o "$folder/cpu_hz"; then
        echo "tare: the board's headers do not compile, so the build's facts are unknown" >&2
        exit 1
    fi
    tr -c 'a-z_=0-9' '\n' <"$folder/cpu_hz" | sed -n 's/.*tare_cpu_hz=0*//p'
}

# A fact holds 1023 bytes. A list too long for that keeps the names that matter most, and a sum.
module_list() {
    if [ ${#modules} -lt 1000 ]; then
        echo "$modules"
        return
    fi
    echo "$modules" | tr ' ' '\n' | grep -E '^([xz]timer|core_|sched|pm_)' | tr '\n' ' '
    echo "others:$(echo "$modules" | cksum | cut -d ' ' -f 1)"
}

# The digest stands for the modules and the revision, if it has found the timer's driver.
case "$sums " in */timer.o[[:space:]]*) info=info_ ;; *) info='' sums='' ;; esac
mkdir -p "$folder"
# shellcheck disable=SC2086 # Split into words, on purpose.
cat $sums </dev/null >"$folder/sums"
cpu_hz=$(cpu_hz "$@")
# shellcheck disable=SC2086 # Split into words, on purpose.
opt=$(sh "$common" -- "$@" -- $link_flags | sed -n 's/^opt=//p')
sh "$common" -o "$folder/facts" -H "$folder/tare_facts.h" -c "$folder/sums" os=riot "mcu=$mcu" \
    "cpu_hz=$cpu_hz" "opt=$opt${defines:+ $defines}" "${info}os_version=$(revision)" \
    "${info}modules=$(module_list)" -- "$@"
