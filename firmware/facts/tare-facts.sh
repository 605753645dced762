#!/bin/sh
# Works out a build's facts from its compiler and flags. CMake and Make both call this, for the
# probe and for the application, so all four agree.
#
# usage: tare-facts.sh [-o FILE] [-H HEADER] [-s SYSTEM] [-c SUM]... [KEY=VALUE]...
#                      -- CC [FLAG]... [-- LINK_FLAG...]
#
# FILE (or stdout) gets one key=value a line, for `tare gen --facts`. HEADER gets the same for the
# probe, and a place for tare-stamp.sh's. Each is replaced only when it changes.
# A stated fact wins; an empty one removes it.
# SYSTEM, if that file exists, is a port's tare_system_facts.h after the preprocessor.
# Each SUM is a file that tare-code.sh left for a source on the timer's path.
set -euf
export LC_ALL=C
newline='
'

fail() {
    printf 'tare-facts: %s\n' "$1" >&2
    exit 2
}

# The only check on a stated fact in a build: CMake, Make and RIOT pass theirs on unchecked.
check_fact() {
    case $1 in
    *[[:cntrl:]]*) fail "a fact holds a control character" ;;
    *=*) ;;
    *) fail "a fact is KEY=VALUE, not '$1'" ;;
    esac
    case ${1%%=*} in '' | *[!a-z0-9_]*) fail "a key is made of a-z, 0-9 and _: $1" ;; esac
}

# One word a line, with response files opened.
words() {
    for word; do
        case $word in
        @*) cat -- "${word#@}" && echo ;;
        *) printf '%s\n' "$word" ;;
        esac
    done | tr -d "\"'" | tr -s ' \t\r' '[\n*]' | sed 's/^SHELL://'
}

compiler_facts() {
    awk '{ macro[$2] = $3 }
    END {
        if ("__clang__" in macro)
            print "compiler=clang\ncompiler_version=" macro["__clang_major__"] "." \
                macro["__clang_minor__"] "." macro["__clang_patchlevel__"]
        else if ("__GNUC__" in macro)
            print "compiler=gcc\ncompiler_version=" macro["__GNUC__"] "." \
                macro["__GNUC_MINOR__"] "." macro["__GNUC_PATCHLEVEL__"]
    }'
}

# Any -f or -m flag may move the overhead, so only those known not to are left out. As in the
# compiler, the last word on a subject wins. The order of the rest is made canonical.
# A link flag counts too, as a build in one step or with LTO generates code by it. Where it differs
# from the compiler's it is kept apart, as link:FLAG, since other builds ignore it.
flag_facts() {
    awk 'BEGIN {
        flag["-O"] = "-O0"
        inert = "^-f(diagnostics-.*|color-diagnostics|ansi-escape-codes|message-length|" \
            "max-errors|error-limit|show-.*|.*-prefix-map|(function|data)-sections|" \
            "stack-usage|callgraph-info|dump-.*|opt-info.*|verbose-asm|analyzer|ident|" \
            "record-gcc-switches|random-seed|fat-lto-objects|use-linker-plugin|use-ld|" \
            "debug-.*|dwarf.*|eliminate-unused-debug-.*|var-tracking.*)$"
    }
    held != "" { $0 = held $0; held = "" }
    $0 == "-D" || $0 == "-U" { held = $0; next }
    $0 == "--param" { held = "--param="; next }
    $0 == "--" { linking = 1; next }
    /^(-mrelax|(-Wl,(.*,)?|LINKER:(.*,)?)--?relax(,.*)?)$/ { flag["-mrelax"] = "-mrelax"; next }
    $0 == "-Xlinker" { held = "-Wl,"; next }
    $0 == "-O" { $0 = "-O1" }
    /^-flto=(auto|jobserver|full|[0-9]+)$/ { $0 = "-flto" }
    /^(-O|-f|-m|--param=|-[DU]F_CPU(=|$))/ {
        subject = $0
        sub($0 ~ /^--param=/ ? "=[^=]*$" : "=.*", "", subject)
        sub(/^-O.*/, "-O", subject)
        sub(/^-fno-/, "-f", subject)
        sub(/^-mno-/, "-m", subject)
        sub(/^-mcpu$/, "-mmcu", subject)
        sub(/^-UF_CPU$/, "-DF_CPU", subject)
        if (subject ~ /^-fsanitize/) # These add up.
            subject = $0
        if (subject ~ inert)
            next
        if (!linking)
            flag[subject] = $0
        else if (subject in flag ? flag[subject] == $0 : $0 == "-fno-lto")
            delete flag["link" subject]
        else
            flag["link" subject] = "link:" $0
    }
    function take(subject,    word) {
        word = subject in flag ? flag[subject] : ""
        delete flag[subject]
        return word
    }
    END {
        level = take("-O")
        cpu_hz = substr(take("-DF_CPU"), 9)
        mcu = "-mmcu" in flag ? substr(take("-mmcu"), 7) : substr(take("-march"), 8)
        for (subject in flag) {
            if (flag[subject] == "-fno-lto")
                continue
            for (i = ++count; i > 1 && sorted[i - 1] > flag[subject]; i--)
                sorted[i] = sorted[i - 1]
            sorted[i] = flag[subject]
        }
        for (i = 1; i <= count; i++)
            level = level " " sorted[i]
        print "opt=" level "\nmcu=" mcu
        gsub(/[uUlL()\\]/, "", cpu_hz)
        if (cpu_hz !~ /^[0-9]+(\*[0-9]+)*$/)
            exit
        product = 1
        for (i = split(cpu_hz, factor, "*"); i > 0; i--)
            product *= factor[i]
        printf "cpu_hz=%.0f\n", product
    }'
}

# A port's tare_system_facts.h has two kinds of line:
#   tare_fact KEY = VALUE        less quotes, casts and suffixes; cpu_hz only if it is a number
#   tare_fact KEY folder FILE    the last two folders of the path that FILE was included from
system_facts() {
    awk '/^#/ { split($0, quoted, "\""); n = split(quoted[2], part, "/")
        folder[part[n]] = (n > 2 ? part[n - 2] "/" : "") (n > 1 ? part[n - 1] : "")
        next
    }
    # The value of a macro from a system header comes on a line of its own.
    $1 == "tare_fact" { key[++count] = $2; how[count] = $3; $1 = $2 = $3 = "" }
    count { text[count] = text[count] $0 }
    END {
        for (i = 1; i <= count; i++) {
            value = text[i]
            gsub(/[ \t\r"]/, "", value)
            gsub(/\(([A-Za-z0-9]+_t|(unsigned)?(int|long))\)/, "", value)
            if (value ~ /^\(*[0-9]+[uUlL]*\)*$/)
                gsub(/[^0-9]/, "", value)
            else if (key[i] == "cpu_hz")
                continue
            print key[i] "=" (how[i] == "folder" ? folder[value] : value)
        }
    }' "$1"
}

# Neither the sources' names nor their order counts. "tare-" marks tare's own timer service.
code_fact() {
    case $1 in *[0-9]*) ;; *) return ;; esac
    printf 'timer_code=%s%08x\n' "$(echo "$1" | sed -n 's/^tare$/tare-/p' | uniq)" \
        "$(echo "$1" | grep . | sort -u | cksum | cut -d ' ' -f 1)"
}

last_of_each_key() {
    awk -F= 'NF { line[$1] = $0 }
        END { for (key in line) if (line[key] != key "=") print line[key] }' | sort
}

as_header() {
    echo '/* Generated by tare-facts.sh: what the probe reports as its build. */'
    sed 's/[\\"?]/\\&/g' | awk 'BEGIN { printf "#define TARE_BUILD_FACTS" }
        { printf " \\\n    \"%s\\n\"", $0 }
        END { print "" }'
}

replace() {
    mkdir -p -- "$(dirname -- "$1")"
    cat >"$1.$$"
    if cmp -s -- "$1.$$" "$1"; then rm -- "$1.$$"; else mv -- "$1.$$" "$1"; fi
}

file='' header='' system='' sums='' stated='' cc=''
while [ $# -gt 0 ] && [ "$1" != -- ]; do
    case $1 in
    -o) file=${2:?needs a file} && shift ;;
    -H) header=${2:?needs a file} && shift ;;
    -s) system=${2:?needs a file} && shift ;;
    -c) sums=$sums$newline$(cat -- "${2:?needs a file}") && shift || exit ;;
    '') ;;
    *) check_fact "$1" && stated=$stated$1$newline ;;
    esac
    shift
done
[ $# -gt 1 ] || fail "no compiler is given after --"
shift
while [ $# -gt 0 ]; do
    case $1 in -* | @*) break ;; esac
    cc=$cc$1$newline # Several words, as in "ccache gcc".
    shift
done
for word; do
    case $word in @*) [ -r "${word#@}" ] || fail "cannot read the response file ${word#@}" ;; esac
done

# shellcheck disable=SC2086 # Split at newlines, on purpose.
macros=$(IFS=$newline && $cc -dM -E -x c /dev/null) || case $newline$stated in
*"${newline}compiler="*) ;;
*) fail "cannot ask the compiler what it is; state compiler= and compiler_version= as facts" ;;
esac
facts=$({
    printf '%s\n' "$macros" | compiler_facts
    words "$@" | flag_facts
    [ ! -e "$system" ] || system_facts "$system"
    code_fact "$sums"
    printf '%s' "$stated"
} | last_of_each_key)

[ -z "$header" ] || printf '%s\n' "$facts" info_image=-------- | as_header | replace "$header"
[ -z "$file" ] || printf '%s\n' "$facts" | replace "$file"
[ -n "$file$header" ] || printf '%s\n' "$facts"
