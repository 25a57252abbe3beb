# An interactive sh reads this file after its profile. It has no prompt hook but the prompt's own expansion.
if [ -n "${INTERLOCK_USER_ENV-}" ]; then ENV=$INTERLOCK_USER_ENV; else unset ENV; fi
unset INTERLOCK_USER_ENV
if [ -r "${ENV-}" ]; then . "$ENV"; fi

. "$INTERLOCK_SHELL_SCRIPTS/prompt.sh"
__interlock_path
PS1='$(__interlock_drain 2>/dev/null)'$PS1
