# shellcheck shell=bash
# Completion for cleat. The command itself says what may come next.

_cleat() {
    # shellcheck disable=SC2034 # _init_completion sets all four
    local cur prev words cword kind start word
    _init_completion -n = || return
    {
        read -r kind start
        # To readline, a word starts after its last "=".
        while IFS=$'\t' read -r word _; do
            COMPREPLY+=("${word##*=}")
        done
    } < <("${1/#\~/$HOME}" __complete "${words[@]:1:cword}" 2>/dev/null)

    cur=${cur##*=}
    case $kind in
    files) _filedir ;;
    folders) _filedir -d ;;
    program)
        COMP_WORDS=("${words[@]}") COMP_CWORD=$cword
        _command_offset $((start + 1))
        ;;
    esac
}
complete -F _cleat cleat
