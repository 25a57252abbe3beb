#!/bin/bash
# A light stand-in for the practice agent. It adds the first word of each prompt that it takes to the file $TAKEN.
hook() { post "$PRACTICE_HOOK_URL" "{\"session\":\"s$$\",$1}"; }
post() { curl -s -o /dev/null --noproxy '*' -H "Authorization: Bearer $INTERLOCK_TOKEN" -d "$2" "$1"; }
draw() { printf '\e[?2004h\e[H\e[2J● %s\r\n╭────╮\r\n│ › %s │\r\n╰────╯\r\nfooter\e[3;5H' "$word" "$1"; }

# Like a server that an agent started: a hang-up does not end it.
(trap '' HUP && exec sleep 1000) &
stty raw -echo
hook '"event":"session_start"'
draw
# Through a pipe, since `read` changes the settings of a terminal.
cat | while read -rd '~' && IFS= read -rd $'\e' text && read -rd '~'; do
  if [[ $text == *$'\n'* ]]; then draw '⟦pasted text⟧'; else draw "$text"; fi
  read -rd $'\r' || exit
  word=${text%%[[:space:]]*}
  echo "$word" >>"$TAKEN"
  draw
  text=${text//\\/\\\\} text=${text//\"/\\\"}
  hook "\"event\":\"prompt\",\"text\":\"${text//$'\n'/\\n}\""
  [ -z "$INTERLOCK_TASK" ] || post "$INTERLOCK_URL/v1/tasks/current/report" '{"status":"completed","summary":"Done."}'
  hook '"event":"stop","result":"success","message":"Done."'
done
