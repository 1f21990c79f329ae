// Shows one variant of a card that has several: a new one for a question, the same for its answer.
// If this fails, or never runs, both sides keep the first variant, which the fields hold.
(function () {
  document.querySelectorAll(".rv-reveal summary").forEach(function (hint) {
    hint.classList.add("tappable");
  });
  var slots = document.querySelectorAll(".rv template[data-slot]");
  if (!slots.length) return;
  var count = slots[0].content.children.length;
  var shown;
  try {
    shown = Number(sessionStorage.getItem("rv-variant")) || 0;
    if (document.querySelector(".rv-front")) {
      shown = (shown + 1 + Math.floor(Math.random() * (count - 1))) % count;
    }
    // On both sides, so that a storage that refuses the question refuses the answer too.
    sessionStorage.setItem("rv-variant", shown);
  } catch (noStorage) {
    return;
  }
  slots.forEach(function (slot) {
    var variants = slot.content.children;
    var selector = '.rv-varied[data-slot="' + slot.dataset.slot + '"]';
    slot.closest(".rv").querySelectorAll(selector).forEach(function (place) {
      place.textContent = "";
      place.appendChild(document.importNode(variants[shown % variants.length], true));
    });
  });
})();
