# shellcheck shell=bash
# Runs tests. Source this file.

# run_tests FOLDER RUN [CTEST_ARGUMENT...]: runs the tests of a build folder. With CI=true, it also fails on a
# skip that tests/selections/expected_skips.txt does not list for RUN.
run_tests() {
    local folder=$1 run=$2 results=$PWD/$1/Testing/$2.xml
    shift 2
    # The reasons for skips end a test's output, so none of that may be cut.
    ctest --test-dir "$folder" --parallel "$(nproc)" --output-on-failure --no-tests=error --timeout 600 \
        --output-junit "$results" --test-output-size-passed 10000000 "$@" || return
    if [[ ${CI-} == true ]]; then
        python3 tools/check_skips.py "$results" "$run"
    fi
}

# run_selection FOLDER RUN NAME [CTEST_ARGUMENT...]: runs the tests that the arguments choose or, without any,
# those that tests/selections/NAME.txt lists. Each of its lines is the start of some tests' names, as a
# regular expression. A line that matches none is an error, so that renaming a test cannot drop it.
run_selection() {
    local folder=$1 run=$2 list=tests/selections/$3.txt tests pattern matches numbers=()
    shift 3
    if (($# == 0)); then
        tests=$(ctest --test-dir "$folder" --show-only | sed -nE 's/^ *Test +#([0-9]+): /\1 /p')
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
    run_tests "$folder" "$run" "$@"
}
