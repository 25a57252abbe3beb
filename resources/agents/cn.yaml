# Continue's CLI, as an example of an agent that you declare. Copy this into `agents` in your data folder.
label: Continue
command: [cn]
resume: [--resume]
takes_pastes: false
keys:
  newline: C-j
screen:
  input: "^│ ● (.*)│$"
  input_more: "^│   (.*)│$"
  placeholder: "^▋?Ask anything"
  paste_marker: '\[Paste #[^\]]*\]'
  working: "• esc to interrupt"
  dialog: '^│ +Would you like to continue\? *│$'
