# zsh finds this file through ZDOTDIR. With that put back, it reads the rest of the user's files by itself.
if [[ -n ${INTERLOCK_USER_ZDOTDIR-} ]]; then ZDOTDIR=$INTERLOCK_USER_ZDOTDIR; else unset ZDOTDIR; fi
unset INTERLOCK_USER_ZDOTDIR
if [[ -r ${ZDOTDIR-$HOME}/.zshenv ]]; then source "${ZDOTDIR-$HOME}/.zshenv"; fi

source "$INTERLOCK_SHELL_SCRIPTS/prompt.sh"
# The user's files add their hooks after this one, so it moves to the end of the list.
__interlock_precmd() {
  __interlock_prompt
  precmd_functions=(${precmd_functions:#__interlock_precmd} __interlock_precmd)
}
precmd_functions+=(__interlock_precmd)
