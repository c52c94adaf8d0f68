# SPDX-License-Identifier: GPL-2.0-or-later
# Bash completion for jitreg. Its words come from --help, so they cannot fall out of date.
# shellcheck shell=bash

_jitreg_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$2")
    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2>/dev/null
    return 0
}

# The long options in a --help text, each with "=" if it takes a value.
_jitreg_options() {
    sed -nE 's/^ +(-., )?(--[a-z-]+=?).*/\2/p'
}

# _jitreg_values OPTION, with a --help text on standard input.
_jitreg_values() {
    local heading
    case $1 in
    --format) heading=Formats ;;
    --sort | -s) heading='Sort keys' ;;
    --by) heading=Groups ;;
    *) sed -nE "s/^ +$1=([a-z-]+(\|[a-z-]+)+).*/\1/p" | tr '|' ' ' && return ;;
    esac
    sed -nE "s/^${heading}[^:]*: ([a-z|]+).*/\1/p" | tr '|' ' '
}

_jitreg_help() {
    local valgrind tool=--tool=jitreg
    valgrind=$(dirname "$(realpath "$(command -v "$1")")")/valgrind
    [[ $2 != run ]] || tool=$(grep -oE -e '--tool=[a-z-]+ ' <<<"${COMP_LINE-}")
    {
        "$1" help "$2"
        # shellcheck disable=SC2086 # it may be empty
        [[ ! $2 =~ ^(run|record)$ ]] || "$valgrind" $tool --help
    } 2>/dev/null
}

# Where it offers nothing, bash offers file names.
_jitreg() {
    local program=${1/#\~\//$HOME/} command=${COMP_WORDS[1]}
    local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}
    COMPREPLY=()
    # Bash makes "=" a word of its own.
    if [[ $word == = ]]; then
        word=
    elif [[ $option == = ]]; then
        option=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    if [[ $COMP_CWORD == 1 && $word == -* ]]; then
        _jitreg_offer '--help --version' "$word"
    elif [[ $COMP_CWORD == 1 || $command == help ]]; then
        _jitreg_offer "$("$program" --help | sed -nE 's/^  ([a-z]+) .*/\1/p')" "$word"
    elif [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
        [[ ! $command =~ ^(run|record)$ || $option != -- ]] ||
            mapfile -t COMPREPLY < <(compgen -c -- "$word")
    elif [[ $word == -* ]]; then
        _jitreg_offer "$(_jitreg_help "$program" "$command" | _jitreg_options)" "$word"
    elif [[ $option =~ ^-[a-z-]+$ ]]; then
        _jitreg_offer "$(_jitreg_help "$program" "$command" | _jitreg_values "$option")" "$word"
    fi
}

complete -o default -F _jitreg jitreg
