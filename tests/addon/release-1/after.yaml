deck: Maths::Algèbre
cards:
  - {id: fixed, recto: "Deux et deux ?", verso: Quatre, tags: [examen]}
  - {id: steady, recto: "Trois et trois ?", verso: Six}
  - {id: reversed, recto: Somme, verso: Addition}
  - {id: new, recto: "Quatre et quatre ?", verso: Huit}
---
deck: Maths::Analyse
cards:
  - {id: moved, recto: "Dérivée du sinus ?", verso: Cosinus}
  - {id: placed, recto: "Dérivée du cosinus ?", verso: Moins sinus}
---
deck: Maths::Probabilités
cards:
  - {id: renamed, cloze: "{{c1::Pile}} ou face"}
