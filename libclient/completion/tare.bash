# Completion for tare. The program itself knows its commands, and asks the daemon for names.
_tare() {
    local line=${COMP_LINE:0:COMP_POINT} words found
    # Not COMP_WORDS, which bash also splits at the colon of a link or a URL.
    read -ra words <<<"$line"
    [[ $line == *[[:space:]] ]] && words+=("")
    mapfile -t found < <("${words[0]/#\~\//$HOME/}" __complete "${words[@]:1}" 2>/dev/null)

    COMPREPLY=()
    if [[ ${found[0]-} == :files ]]; then
        compopt -o default 2>/dev/null
        return 0
    fi
    # Bash replaces only the end of the word, which it passes as $2.
    local kept=${words[-1]%"$2"}
    COMPREPLY=("${found[@]#"$kept"}")
}
complete -F _tare tare
