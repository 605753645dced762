# Fails if the facts that were baked (the first file) contradict this build's (the second).
# Without `adjusts` there are only leads, which cannot make a wait early: then it only warns.
{ key = value = $0; sub(/=.*/, "", key); sub(/^[^=]*=/, "", value) }
FILENAME == ARGV[1] { baked[key] = value; next }
# Constants from before timer_code are held to the facts that it has replaced.
{ sub(/^info_/, "", key) }
key in baked && baked[key] != value { differs(key, value) }
{ stated[key] }
END {
    if ("timer_code" in baked && !("timer_code" in stated))
        differs("timer_code", "")
    if (stale)
        print "Calibrate this build and run `make tare-gen`" \
            (adjusts ? ", or go on with TARE_STALE=warn." : ".")
    exit stale && adjusts
}

function differs(key, value) {
    if (!stale++)
        print "tare: the baked " (adjusts ? "constants" : "leads") " are another build's, and may " \
            (adjusts ? "fire early" : "leave waits late") " in this one."
    print "  " key ":" only_in(baked[key], value, " had") only_in(value, baked[key], " now has")
}

function only_in(these, those, lead,    words, count, i, found) {
    count = split(these, words, " ")
    for (i = 1; i <= count; i++)
        if (!index(" " those " ", " " words[i] " "))
            found = found " " words[i]
    return found == "" ? "" : lead found
}
