#!/bin/sh
# Writes a checksum of a linked probe into it, as the fact info_image. That tells apart two images
# whose other facts are the same. tare-facts.sh has left a place for it in the header.
#
# usage: tare-stamp.sh ELF
#        gcc -wrapper sh,tare-stamp.sh ...    for a build that has no step after its link
set -eu
export LC_ALL=C
image=$1
if [ $# -gt 1 ]; then
    "$@"
    case $1 in */collect2) ;; *) exit ;; esac
    previous=''
    for word; do
        [ "$previous" != -o ] || image=$word
        previous=$word
    done
fi

sum=$(printf %08x "$(cksum <"$image" | cut -d ' ' -f 1)")
sed "s/info_image=--------/info_image=$sum/g" "$image" >"$image.stamped"
cat "$image.stamped" >"$image" # Keeps its mode.
rm "$image.stamped"
