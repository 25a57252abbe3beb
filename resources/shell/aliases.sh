# For bash and zsh. An alias such as claude=~/.claude/local/claude goes past the PATH, and so past our wrapper. In these
# shells a function can be named by a path, and is then called in that program's place. The alias stays as it is.

# Takes an agent's name, and the text of the alias of that name.
__interlock_follow_alias() {
  set -- "$1" "${2%% *}"
  case $2 in
    "~/"*) set -- "$1" "$HOME/${2#*/}" ;;
    '$HOME/'* | '${HOME}/'*) set -- "$1" "$HOME/${2#*/}" ;;
  esac
  case $2 in
    *[!A-Za-z0-9_./@+-]* | "$INTERLOCK_SHELL_DIR"/*) ;;
    /*/"$1")
      typeset -f "$2" >/dev/null || eval "function $2 { INTERLOCK_PROGRAM=$2 \"\$INTERLOCK_SHELL_DIR/bin/$1\" \"\$@\"; }"
      ;;
  esac
}
