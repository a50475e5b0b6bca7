#compdef flacuda
# Zsh completion for flacuda. It reads the options from --help, so it is always current.

setopt local_options extended_glob
local line letter name form help action
local -a specs match mbegin mend

for line in ${(f)"$(_call_program options ${words[1]} --help)"}; do
    [[ $line == (#b)'  '(-?,|'   ')' '(--[^= ]##)(=[^ ]##|)' '#(*) ]] || continue
    letter=${match[1]//[, ]} name=$match[2] form=${match[3]#=} help=${match[4]//:/\\:}
    case $form in
        DIR) action='_files -/' ;;
        (|*\])FILE) action=_files ;;
        [a-z\|]##) action="(${form//\|/ })" ;;
        *) action=' ' ;;
    esac
    action=${form:+:${form//:/\\:}:$action}
    specs+=("*$name${form:+=}${help:+[$help]}$action")
    [[ -n $letter ]] && specs+=("*$letter${form:++}${help:+[$help]}$action")
done

_arguments -s -S $specs '*:file:_files'
