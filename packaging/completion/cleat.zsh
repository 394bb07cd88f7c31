#compdef cleat
# Completion for cleat. The command itself says what may come next.

local -a answer offers
answer=("${(@f)$(${(Q)~words[1]} __complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}")
local kind=$answer[1] line found=1
for line in $answer[2,-1]; do
    offers+=("${${line/$'\t'/:}%:}")
done
_describe 'cleat' offers && found=0

case $kind in
files)
    compset -P '*='
    _files && found=0
    ;;
folders)
    compset -P '*='
    _directories && found=0
    ;;
program*)
    local skipped=$((${kind#* } + 1))
    shift $skipped words
    ((CURRENT -= skipped))
    _normal && found=0
    ;;
esac
return found
