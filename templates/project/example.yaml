# yaml-language-server: $schema=../rectoverso.schema.json
deck: Maths::Example
lang: en  # or fr
cards:
  # Write text under a `|`: there, YAML changes none of it. The first build adds the ids.
  - recto: |
      Expand $(a+b)^2$.
    verso: |
      $(a+b)^2 = a^2 + 2ab + b^2$
    verify: yes

  - recto: |
      Euler's identity
    verso: |
      $e^{i\pi} + 1 = 0$
    inverted: yes

  - cloze: |
      For every $t \in \R$, $\cos^2 t + \sin^2 t = {{c1::1}}$.

  - recto: |
      Simplify $(a+b)^2 - (a-b)^2$.
    steps:
      - hint: Expand both squares.
        step: |
          $$= a^2 + 2ab + b^2 - (a^2 - 2ab + b^2)$$
      - hint: Collect the terms.
        step: |
          $$= 4ab$$
    verify: yes
