# Continue's CLI, as an example of an agent that you declare. Copy this into `agents` in your data folder.
label: Continue
command: [cn]
resume: [--resume]
takes_pastes: false
keys:
  newline: C-j
screen:
  input: "^│ ●(.*)│$"
  input_more: "^│  (.*)│$"
  placeholder: '^▋?Ask\s+anything,\s+@\s+for\s+context,'
  paste_marker: '\[Paste #[^\]]*\]'
  # In a narrow pane the words wrap, and the spinner is all that is left to go by.
  working: ["• esc to interrupt", '^ ?[\x{2800}-\x{28FF}]']
  dialog: '^│ +Would you like to continue\? *│$'
