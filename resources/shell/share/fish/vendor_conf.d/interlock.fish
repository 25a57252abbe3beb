# Every fish in a pane finds this file through XDG_DATA_DIRS. It is for the one that the pane's shell became by `exec fish`.
if status is-interactive; and test "$INTERLOCK_SHELL_PID" = $fish_pid
    source $INTERLOCK_SHELL_SCRIPTS/start.fish
end
