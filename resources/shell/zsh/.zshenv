# zsh finds this file through ZDOTDIR. With that put back, it reads the rest of the user's files by itself.
if [[ -n ${INTERLOCK_USER_ZDOTDIR-} ]]; then ZDOTDIR=$INTERLOCK_USER_ZDOTDIR; else unset ZDOTDIR; fi
unset INTERLOCK_USER_ZDOTDIR
if [[ -r ${ZDOTDIR-$HOME}/.zshenv ]]; then source "${ZDOTDIR-$HOME}/.zshenv"; fi

source "$INTERLOCK_SHELL_SCRIPTS/prompt.sh"
source "$INTERLOCK_SHELL_SCRIPTS/aliases.sh"
# The user's files add their hooks after this one, so it moves to the end of the list.
__interlock_precmd() {
  __interlock_prompt
  precmd_functions=(${precmd_functions:#__interlock_precmd} __interlock_precmd)
  preexec_functions=(${preexec_functions:#__interlock_preexec} __interlock_preexec)
}
# A hook that ran after ours, as at the first prompt, may have reordered the PATH.
__interlock_preexec() {
  emulate -L zsh
  local name
  __interlock_path
  for name in $INTERLOCK_SHELL_DIR/bin/*(N:t); do __interlock_follow_alias $name "${aliases[$name]-}"; done
}
precmd_functions+=(__interlock_precmd)
