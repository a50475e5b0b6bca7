# Bash completion for flacuda. It reads the options from --help, so it is always current.

_flacuda() {
    local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} options form
    # Bash makes three words of --name=value.
    if [[ $word == = ]]; then
        word=
    elif [[ $option == = ]]; then
        option=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    options=$("${1/#\~/$HOME}" --help | sed -n 's/^  \(-.,\|   \) \(--[^ ]*\).*/\2/p')
    form=$'\n'$options$'\n'
    [[ $form == *$'\n'"$option="* ]] && form=${form#*$'\n'"$option="} || form=
    form=${form%%$'\n'*}

    # An empty reply leaves it to Bash, which offers files.
    COMPREPLY=()
    if [[ $form == DIR ]]; then
        compopt -o filenames +o default 2>/dev/null
        mapfile -t COMPREPLY < <(compgen -d -- "$word")
    elif [[ $form =~ ^[[:lower:]|]+$ ]]; then
        mapfile -t COMPREPLY < <(compgen -W "${form//|/ }" -- "$word")
    elif [[ -z $form && $word == -* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$(sed 's/=.*/=/' <<<"$options")" -- "$word")
        [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2>/dev/null
    fi
}

complete -o default -F _flacuda flacuda
