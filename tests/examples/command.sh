# Sourced by each NAME_command PROGRAM. It moves to an empty directory, and checks what all examples have in common.
set -euo pipefail
trap 'echo "Failed at line $LINENO: $BASH_COMMAND"' ERR

program=$1
name=$(basename "$program")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# refused TEXT ARGUMENT...: the program must exit with status 1 and one line of error, which contains TEXT.
refused() {
  local text=$1 status=0
  shift
  "$program" "$@" 2>error.txt || status=$?
  if ((status != 1)) || (($(grep --count "^$name: " error.txt) != 1)) ||
    [[ $(tail -n 1 error.txt) != "$name: "*"$text"* ]]; then
    echo "$name $*: wanted status 1 and \"$text\", but got status $status and: $(cat error.txt)"
    exit 1
  fi
}

# falls FIRST LAST SHARE: in output.txt, the number after the label LAST must be below SHARE of that after FIRST.
falls() {
  LC_ALL=C awk -F ': ' -v first="$1" -v last="$2" -v share="$3" '$2 ~ /^[0-9]/ { value[$1] = $2 + 0 }
    END { exit !(first in value && last in value && value[last] < share * value[first]) }' output.txt
}

[[ $("$program" --help) == Usage:* ]]
[[ -z $(ls) ]]
refused "unexpected argument '--abacus'" --abacus
