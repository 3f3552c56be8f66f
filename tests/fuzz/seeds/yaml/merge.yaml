a: &a {x: 0.10, y: [~, "\t"]}
b:
  <<: [*a]
  z: |
    text
---
- !tag c
