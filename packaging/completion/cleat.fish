# Completion for cleat. The command itself says what may come next.

function __cleat_complete
    set -l words (commandline --current-process --cut-at-cursor --tokenize)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l answer ($words[1] __complete $words[2..] "$typed" 2>/dev/null)
    string join \n -- $answer[2..]

    set -l name (string match --regex -- '^.*=' "$typed")
    set -l path (string replace --regex -- '^.*=' '' "$typed")
    switch "$answer[1]"
        case files
            string replace --regex -- '^' "$name" (complete --do-complete "'' $path")
        case folders
            string replace --regex -- '^' "$name" (__fish_complete_directories "$path")
        case 'program *'
            set -l first (math (string split ' ' $answer[1])[2] + 2)
            complete --do-complete (string join ' ' -- (string escape -- $words[$first..]) "$typed")
    end
end

complete --command cleat --no-files --arguments '(__cleat_complete)'
