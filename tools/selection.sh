# shellcheck shell=bash
# Runs a part of the tests. Source this file.

# run_selection PRESET NAME [CTEST_ARGUMENT...]: runs the tests that the arguments choose or, without any,
# those that tests/selections/NAME.txt lists. Each of its lines is the start of some tests' names, as a
# regular expression. A line that matches none is an error, so that renaming a test cannot drop it.
run_selection() {
    local preset=$1 list=tests/selections/$2.txt tests pattern matches numbers=()
    shift 2
    if (($# == 0)); then
        tests=$(ctest --preset "$preset" --show-only | sed -nE 's/^ *Test +#([0-9]+): /\1 /p')
        while read -r pattern; do
            if ! matches=$(grep -E "^[0-9]+ ($pattern)" <<<"$tests"); then
                echo "error: no test matches '$pattern' of $list" >&2
                return 1
            fi
            mapfile -t -O "${#numbers[@]}" numbers < <(cut -d ' ' -f 1 <<<"$matches")
        done < <(grep -vE '^(#|$)' "$list")
        # By number, since ctest's own regular expressions hold at most nine groups.
        set -- --tests-information "0,0,0,$(IFS=, && echo "${numbers[*]}")"
    fi
    ctest --preset "$preset" --parallel "$(nproc)" "$@"
}
