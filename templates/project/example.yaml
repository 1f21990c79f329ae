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

  # Other numbers at each review.
  - recto: |
      Differentiate $f(x) = \plug{a x^2 + b x}$.
    verso: |
      $f'(x) = \compute{\frac{d}{dx} (a x^2 + b x)}$
    vary: |
      a \in \{1, \dots, 5\}
      b \in \{-4, \dots, 4\}

  - recto: |
      What is the area under one arch of the sine?
    verso: |
      $\int_0^\pi \sin x \, dx = 2$
    bonus: |
      ```plot
      x \in [0, 2\pi]
      y = \sin x
      x \le \pi
      ```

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
