// Opens the reviews behind each number, and names the dots of the sentence map.
// Reviewers' text reaches the page only as text nodes.
(() => {
  "use strict";

  const PAGE = 30;
  const CONTEXT = 160; // Characters shown on each side of a marked sentence.
  const OVERRIDES = /[\u202a-\u202e\u2066-\u2069]/g;
  const $ = (id) => document.getElementById(id);
  const read = (id) => JSON.parse($(id).textContent);
  const number = (count) => count.toLocaleString("en");
  const counted = (count, noun = "review") => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
  const panel = $("panel"), form = $("filters"), list = $("found");
  let data, asked, found, untouched, isNarrowed;

  function element(tag, className, ...children) {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children.map((child) => child.replace?.(OVERRIDES, "") ?? child));
    return made;
  }

  function load() {
    const { sentences: columns, names, ...rest } = read("reviews");
    const reviews = rest.reviews.map(([text, titleEnd, stars, date, group]) => (
      { text, titleEnd, stars, date, group }
    ));
    const sentences = columns.review.map((review, i) => ({
      review: reviews[review],
      start: columns.start[i],
      end: columns.end[i],
      topic: names.topic_id[columns.topic_id[i]],
      subtopic: names.subtopic_id[columns.subtopic_id[i]],
      side: names.side[columns.side[i]],
      force: columns.force[i],
    }));
    return { ...rest, reviews, sentences };
  }

  // Returns pairs of a review and its sentences that fit both the number and the filters.
  function search({ words, side, stars, since, until, order }) {
    const terms = words.toLowerCase().split(/\s+/).filter(Boolean);
    const pool = data.lists[asked.list]?.map((i) => data.sentences[i]) ?? data.sentences;
    const byReview = new Map();
    for (const sentence of pool) {
      const { review } = sentence;
      const isOut = ("topic" in asked && sentence.topic !== asked.topic) ||
        (asked.subtopic && sentence.subtopic !== asked.subtopic) ||
        asked.except?.includes(sentence.topic) ||
        (asked.group && review.group !== asked.group) ||
        (side && sentence.side !== side) ||
        (stars && Math.round(review.stars) !== Number(stars)) ||
        (since && review.date < since) ||
        (until && (!review.date || review.date > until));
      if (isOut) continue;
      const text = terms.length && review.text.slice(sentence.start, sentence.end).toLowerCase();
      if (!terms.every((term) => text.includes(term))) continue;
      if (!byReview.has(review)) byReview.set(review, []);
      byReview.get(review).push(sentence);
    }
    const key = ([review, marked]) =>
      order === "clearest"
        ? -marked.reduce((most, { force }) => Math.max(most, force), 0)
        : (order === "newest" ? -1 : 1) * Date.parse(review.date) || Number.MAX_VALUE;
    const keyed = [...byReview].map((pair) => [key(pair), pair]);
    return keyed.sort((a, b) => a[0] - b[0]).map(([, pair]) => pair);
  }

  // Folds the middle of a long unmarked stretch behind a button, cutting between words.
  function stretch(text, isFirst, isLast) {
    const gapFrom = (at) => at + text.slice(at).search(/[\s\u3001\u3002\uff0c]|$/);
    const from = isFirst && !isLast ? 0 : gapFrom(isFirst ? 3 * CONTEXT : CONTEXT);
    const to = isLast ? text.length : gapFrom(Math.max(0, text.length - CONTEXT));
    if (to - from < CONTEXT) return [text];
    const folded = Object.assign(element("span", "", text.slice(from, to)), { hidden: true });
    const button = Object.assign(element("button", "unfold", "…"), { title: "Show this part" });
    button.ariaLabel = button.title;
    button.addEventListener("click", () => {
      folded.hidden = false;
      button.closest("li").focus();
      button.remove();
    });
    return [text.slice(0, from), button, folded, text.slice(to)];
  }

  function passage(tag, text, from, to, marked) {
    const parts = [];
    let at = from;
    for (const { start, end, side } of marked.filter((s) => s.start >= from && s.start < to)) {
      parts.push(...stretch(text.slice(at, start), at === from, false));
      parts.push(element("mark", side, text.slice(start, end)));
      at = end;
    }
    parts.push(...stretch(text.slice(at, to), at === from, true));
    return Object.assign(element(tag, "", ...parts), { dir: "auto" });
  }

  function card([{ text, titleEnd, stars, date, group }, sentences]) {
    const marked = isNarrowed ? sentences : [];
    const rating = element("span", "stars", stars ? "★".repeat(Math.round(stars)) : "");
    rating.append(element("span", "off", stars ? "★".repeat(5 - Math.round(stars)) : ""));
    if (stars) Object.assign(rating, { role: "img", ariaLabel: `${stars} of 5 stars` });
    const about = element(
      "p",
      "about",
      rating,
      element("time", "", date),
      element("bdi", "", group),
    );
    const item = Object.assign(element("li", "", about), { tabIndex: -1 });
    if (titleEnd) item.append(passage("h3", text, 0, titleEnd, marked));
    item.append(passage("p", text, titleEnd + (text[titleEnd] === "\n"), text.length, marked));
    return item;
  }

  function showMore() {
    const shown = list.children.length;
    let room = PAGE * 2000; // Characters: a few very long reviews are a page too.
    for (const pair of found.slice(shown, shown + PAGE)) {
      list.append(card(pair));
      if ((room -= pair[0].text.length) < 0) break;
    }
    $("more").hidden = list.children.length === found.length;
    return list.children[shown];
  }

  function describe(count, isAsAsked) {
    if (!data.isSample || (isAsAsked && count === asked.count)) return counted(count);
    if (isAsAsked && asked.count) return `A sample of ${number(count)} of ${counted(asked.count)}`;
    const sample = `${number(data.reviews.length)} of the ${counted(data.total)}`;
    return `${counted(count)} in this page's sample of ${sample}`;
  }

  function refresh() {
    const filters = Object.fromEntries(new FormData(form));
    const state = JSON.stringify({ ...filters, order: "" });
    untouched ??= state;
    found = search(filters);
    const { topic, subtopic, list: named, except } = asked;
    isNarrowed = topic !== undefined || subtopic || named || except || filters.side ||
      filters.words;
    $("count").textContent = describe(found.length, state === untouched);
    const marked = found.reduce((sum, [, sentences]) => sum + sentences.length, 0);
    $("marked").textContent = counted(marked, "sentence");
    $("nothing").hidden = found.length > 0;
    list.replaceChildren();
    showMore();
    $("scroller").scrollTop = 0;
  }

  function open(query) {
    data ??= load();
    asked = query;
    untouched = null;
    form.reset();
    for (const name of ["words", "side", "stars", "since", "until"]) {
      form.elements[name].value = query[name] ?? "";
    }
    $("subject").textContent = (query.title ?? "All reviews").replace(OVERRIDES, "");
    $("everything").hidden = !query.title;
    if (!panel.open) panel.showModal();
    refresh();
    (query.title ? $("scroller") : form.elements.words).focus();
  }

  function nameDots(map) {
    const tip = $("tip"), picture = map.querySelector("svg");
    let dots;
    function point(event) {
      dots ??= read("dots");
      const box = picture.getBoundingClientRect();
      let nearest, least = 14; // Pixels.
      for (const dot of dots) {
        const distance = Math.hypot(
          box.left + dot[0] * box.width - event.clientX,
          box.top + dot[1] * box.height - event.clientY,
        );
        if (distance < least) [nearest, least] = [dot, distance];
      }
      tip.hidden = !nearest;
      if (!nearest) return;
      tip.replaceChildren(element("b", "", nearest[2]), element("bdi", "", nearest[3]));
      const { clientWidth, clientHeight } = document.documentElement;
      tip.style.left = `${Math.min(event.clientX + 12, clientWidth - tip.offsetWidth - 8)}px`;
      tip.style.top = `${Math.min(event.clientY + 16, clientHeight - tip.offsetHeight - 8)}px`;
    }
    map.addEventListener("mousemove", point);
    map.addEventListener("mouseleave", () => tip.hidden = true);
    document.addEventListener("scroll", () => tip.hidden = true, true);
  }

  document.documentElement.classList.add("live");
  document.addEventListener("click", (event) => {
    const link = event.target.closest("[data-show]");
    if (link) {
      event.preventDefault();
      open(JSON.parse(link.dataset.show));
    } else if (event.target === panel || event.target.id === "close") panel.close();
  });
  form.addEventListener("input", refresh);
  form.addEventListener("submit", (event) => event.preventDefault());
  $("more").addEventListener("click", () => showMore().focus());
  if ($("dots")) nameDots($("figure-sentence-map"));
})();
