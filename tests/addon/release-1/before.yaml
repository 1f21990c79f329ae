deck: Maths::Algèbre
cards:
  - {id: fixed, recto: "Deux et deux ?", verso: Cinq, tags: [brouillon]}
  - {id: steady, recto: "Trois et trois ?", verso: Six}
  - {id: gone, recto: "Un et un ?", verso: Deux}
  - {id: reversed, recto: Somme, verso: Addition, inverted: yes}
  - {id: moved, recto: "Dérivée du sinus ?", verso: Cosinus}
  - {id: placed, recto: "Dérivée du cosinus ?", verso: Moins sinus}
---
deck: Maths::Probas
cards:
  - {id: renamed, cloze: "{{c1::Pile}} ou {{c2::face}}"}
