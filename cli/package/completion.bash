# Bash completion for rastrum. It reads the commands and options from --help.
# Where it offers nothing, the shell offers file names.

_rastrum() {
    local rastrum=${1/#\~\//$HOME/} word=$2 previous=$3 choices=
    # The shell splits --backend=gl at the equals sign.
    if [[ ${COMP_WORDS[COMP_CWORD]} == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 1]}
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    if ((COMP_CWORD == 1)) && [[ $word == -* ]]; then
        choices='--help --version'
    elif ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]]; then
        choices=$("$rastrum" --help | awk '/^Commands:/, /^$/ { if (/^ /) print $1 }')
    elif [[ $word == -* ]]; then
        choices="--help $("$rastrum" help "${COMP_WORDS[1]}" 2> /dev/null |
            sed -En 's/^  (-.,|   ) (--[^ ]+).*/\2/p')"
    elif [[ $previous =~ ^--[a-z-]+$ ]]; then
        # A value such as cpu|gl lists its own choices.
        choices=$("$rastrum" help "${COMP_WORDS[1]}" 2> /dev/null |
            sed -En "s/^  (-.,|   ) $previous ([a-z0-9+-]+(\|[a-z0-9+-]+)+) .*/\2/p" | tr '|' ' ')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _rastrum rastrum
