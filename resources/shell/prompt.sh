# What bash, zsh and sh do before each prompt.
export INTERLOCK_SHELL_PID=$$

# Start-up files and version managers rewrite the PATH. The wrappers go first, and the rest keeps its order.
__interlock_path() {
  case :$PATH: in
    *":$INTERLOCK_BIN:"*) ;;
    *) PATH=$INTERLOCK_BIN:$PATH ;;
  esac
  case :$PATH: in
    ":$INTERLOCK_SHELL_DIR/bin:"*) ;;
    *":$INTERLOCK_SHELL_DIR/bin:"*)
      PATH=$INTERLOCK_SHELL_DIR/bin:${PATH%%":$INTERLOCK_SHELL_DIR/bin"*}${PATH#*":$INTERLOCK_SHELL_DIR/bin"}
      ;;
    *) PATH=$INTERLOCK_SHELL_DIR/bin:$PATH ;;
  esac
}

__interlock_drain() {
  if [ -e "$INTERLOCK_SHELL_DIR/drain" ]; then "$INTERLOCK_SHELL_SCRIPTS/drain" </dev/tty; fi
}

__interlock_prompt() {
  set -- $?
  __interlock_drain
  __interlock_path
  return "$1"
}
