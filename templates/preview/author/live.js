// What the page asks of the server.
"use strict";

const RETRY_MILLISECONDS = 500;

async function ask(address) {
  return (await fetch(address)).json();
}

/** Asks for what has changed, again and again. The server answers when there is something. */
async function followSaves(run, catalogue, onNews) {
  showConnection(true);
  for (;;) {
    const news = await ask(`news/${run}/${catalogue.revision}`).catch(() => undefined);
    if (news === null) return location.reload(); // another server has taken this address
    showConnection(Boolean(news));
    if (!news) await new Promise((resume) => setTimeout(resume, RETRY_MILLISECONDS));
    else if (news.revision !== catalogue.revision) onNews(news);
  }
}

function showConnection(isLive) {
  ui.connection.classList.toggle("lost", !isLive);
  redraw(ui.connection, isLive, () => [isLive ? "Live" : "Stopped"]);
}

let isProving = false;

/** Fetches the verdicts of the cards in view, one card at a time, since each may take seconds. */
async function fetchVerdicts(listing) {
  if (isProving) return;
  isProving = true;
  const isDue = ({ card }) => card.address && !card.wasAsked && !card.stale;
  const next = () => listing.inView.find(isDue);
  for (let entry = next(); entry; entry = next()) {
    const { card } = entry;
    card.wasAsked = true;
    const verdicts = await ask(`verdicts/${card.address}`).catch(() => null);
    if (verdicts && entry.card === card) {
      card.verdicts = verdicts;
      listing.keepingPlace(() => entry.showVerdicts());
    }
  }
  isProving = false;
}
