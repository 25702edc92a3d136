# Exported by harness. Digest of the package: 1b58bbb00764491dffff74fc8394578e388e36a8c8fcb97a77b5a390ff602bf9
- id: b
  label: A
  rgb: '#ff0000'
  name: Equal Pairs
  time_limit: 1
- id: a
  label: B
  name: Best Streak
  time_limit: 1
