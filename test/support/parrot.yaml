label: Parrot
screen:
  input: "^>(.*)$"
  working: "^Thinking$"
  dialog: '^Allow .*\?'
