# fish reads this file after the user's own.
set -gx INTERLOCK_SHELL_PID $fish_pid

function __interlock_prompt --on-event fish_prompt
    if test -e $INTERLOCK_SHELL_DIR/drain
        $INTERLOCK_SHELL_SCRIPTS/drain </dev/tty
    end
    contains -- $INTERLOCK_BIN $PATH; or set -gx PATH $INTERLOCK_BIN $PATH
    if set -l index (contains --index -- $INTERLOCK_SHELL_DIR/bin $PATH)
        set -e PATH[$index]
    end
    set -gx PATH $INTERLOCK_SHELL_DIR/bin $PATH
end
