#!/bin/sh
# A compiler launcher that compiles nothing: it writes the command line where the object would go.
set -eu
previous=''
for word; do
    [ "$previous" != -o ] || object=$word
    previous=$word
done
for word; do
    case $word in
    @*) cat -- "${word#@}" && echo ;;
    *) printf '%s\n' "$word" ;;
    esac
done >"$object"
