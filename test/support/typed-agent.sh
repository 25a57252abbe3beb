#!/bin/sh
# Stands in for an agent typed into a shell. It shows how it was started, takes pastes, and reads one byte of input.
case " $* " in *" --stay "*) ;; *) echo "ran with $# words"; exit 7 ;; esac
printf '%s\n' "$@" >"$HOME/agent.args"
echo $$ >"$HOME/agent.pid"
stty -icanon -echo
printf '\033[?2004hagent %s is up\n' $$
dd bs=1 count=1 of="$HOME/agent.read" 2>/dev/null
exec sleep 600
