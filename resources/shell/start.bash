# In POSIX mode bash reads this file alone. It leaves that mode, reads what it would have read, and adds our hook.
set +o posix
# Before the user's files, which may end in `exec fish`.
. "$INTERLOCK_SHELL_SCRIPTS/prompt.sh"
. "$INTERLOCK_SHELL_SCRIPTS/aliases.sh"
shopt -u inherit_errexit 2>/dev/null
if [ -n "${INTERLOCK_USER_ENV-}" ]; then ENV=$INTERLOCK_USER_ENV; else unset ENV; fi
if [ "${HISTFILE-}" = ~/.sh_history ]; then HISTFILE=~/.bash_history; fi

if shopt -q login_shell; then
  if [ -n "$INTERLOCK_BASH_PROFILE" ]; then
    if [ -r /etc/profile ]; then . /etc/profile; fi
    for __interlock_file in ~/.bash_profile ~/.bash_login ~/.profile; do
      if [ -r "$__interlock_file" ]; then . "$__interlock_file"; break; fi
    done
  fi
elif [ -n "$INTERLOCK_BASH_RC" ]; then
  for __interlock_file in /etc/bash.bashrc /etc/bash/bashrc "${INTERLOCK_BASH_RC/#\~/$HOME}"; do
    if [ -r "$__interlock_file" ]; then . "$__interlock_file"; fi
  done
fi
unset __interlock_file INTERLOCK_USER_ENV INTERLOCK_BASH_PROFILE INTERLOCK_BASH_RC

__interlock_aliases() {
  local status=$? wrapper
  shopt -qo posix && return "$status"
  for wrapper in "$INTERLOCK_SHELL_DIR"/bin/*; do
    __interlock_follow_alias "${wrapper##*/}" "${BASH_ALIASES[${wrapper##*/}]-}"
  done
  return "$status"
}

if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
  # Not the first element, which a start-up file that is read again may assign to.
  PROMPT_COMMAND=("${PROMPT_COMMAND[@]:-}" __interlock_aliases __interlock_prompt)
else
  PROMPT_COMMAND=${PROMPT_COMMAND-}$'\n__interlock_aliases\n'__interlock_prompt
fi
