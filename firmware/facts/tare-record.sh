#!/bin/sh
# A compiler launcher that compiles nothing: it writes the command line where the object would go.
# For a port with facts in its system's headers, it leaves those beside it, preprocessed.
set -eu
previous='' system=''
for word; do
    [ "$previous" != -o ] || object=$word
    [ "$word" != -DTARE_SYSTEM_FACTS ] || system=yes
    previous=$word
done
rm -f -- "$object.i"
if [ -n "$system" ]; then
    "$@" -E -include tare_system_facts.h
    mv -- "$object" "$object.i"
fi
for word; do
    case $word in
    @*) cat -- "${word#@}" && echo ;;
    *) printf '%s\n' "$word" ;;
    esac
done >"$object"
