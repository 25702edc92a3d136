- id: b
  label: A
  rgb: "#ff0000"
- id: a
  label: B
