# What fish does before each prompt and each command.
set -gx INTERLOCK_SHELL_PID $fish_pid

function __interlock_drain --on-event fish_prompt
    if test -e $INTERLOCK_SHELL_DIR/drain
        $INTERLOCK_SHELL_SCRIPTS/drain </dev/tty
    end
end

# The user's own hooks and prompt may reorder the PATH after us, so it is done again just before a command runs.
function __interlock_path --on-event fish_prompt --on-event fish_preexec
    contains -- $INTERLOCK_BIN $PATH; or set -gx PATH $INTERLOCK_BIN $PATH
    if set -l index (contains --index -- $INTERLOCK_SHELL_DIR/bin $PATH)
        set -e PATH[$index]
    end
    set -gx PATH $INTERLOCK_SHELL_DIR/bin $PATH
end
