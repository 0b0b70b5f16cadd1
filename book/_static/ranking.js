// Ranks the book's sections for a query: BM25, with credit for phrases, headings and teaching.
const bookSearch = (() => {
  const WORD = /[\p{L}\p{N}\p{M}]+(?:['’]s\b)?/gu;
  const FILLERS = new Set(("a an and are can do does for from how i in is it my of on or should the to " +
    "use using versus vs what when which why with").split(" "));
  const WEIGHT = { prose: 1, title: 2, solution: 0.4, code: 0.3, reference: 0.1 };
  const stemmer = new PorterStemmer();
  const stems = new Map();

  function stem(word) {
    if (!stems.has(word)) {
      const plain = word.normalize("NFKD").toLowerCase().replace(/\p{M}|['’]s$/gu, "")
        // British and American spellings meet halfway.
        .replace(/([iy])z(?=e|ing|ation)/, "$1s").replace(/(?<=\w{3})our/, "or").replace(/(?<=cent)er(?=$|s|ed|ing)/, "r");
      stems.set(word, plain.length > 2 ? stemmer.stemWord(plain) : plain);
    }
    return stems.get(word);
  }
  const wordsOf = (text) => text.match(WORD) ?? [];
  // Stems are kept between spaces, so that finding a phrase is finding a string.
  const stemmed = (text) => ` ${wordsOf(text).map(stem).join(" ")} `;
  const essence = (text) => stemmed(wordsOf(text).filter((word) => !FILLERS.has(word.toLowerCase())).join(" "));
  const count = (text, phrase) => text.split(phrase).length - 1;
  const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);

  const sections = Object.entries(BOOK_TEXT).flatMap(([page, parts]) => parts.map((section) => {
    const passages = (section.passages ?? []).map((passage) => ({ terms: [], stressed: [], ...passage, stems: stemmed(passage.text) }));
    const size = sum(passages, (passage) => WEIGHT[passage.kind] * passage.stems.length);
    return { ...section, page, pageTitle: parts[0].heading, passages, size, stems: stemmed(section.heading) };
  }));
  const usualSize = sum(sections, (section) => section.size) / sections.length;
  const glossary = sections.filter((section) => section.kind === "term");
  // A heading that every chapter has, such as "Summary", is not where a thing is taught.
  const headings = new Map();
  for (const { stems } of sections) headings.set(stems, (headings.get(stems) ?? 0) + 1);
  for (const section of sections) section.recurs = headings.get(section.stems) > 4;
  const linksTo = (section, term) => section.passages.some((passage) => passage.terms.includes(term.anchor));

  // A term is taught where its definition says, or else where a chapter first links to it.
  function teachersOf(term) {
    const named = sections.filter((section) => term.taught_in?.includes(`${section.page}#${section.anchor}`));
    const linking = sections.filter((section) => section.kind === "section" && linksTo(section, term));
    return named.length ? named : [linking.find((section) => section.page.startsWith("chapters/")) ?? linking[0]];
  }

  const uses = (section, phrase) => sum(section.passages, (passage) => WEIGHT[passage.kind] * count(passage.stems, phrase));
  const has = (section, phrase) => section.stems.includes(phrase) || section.passages.some((passage) => passage.stems.includes(phrase));
  const occurs = (phrase) => sections.some((section) => has(section, phrase));

  // What to look for. "R-hat", "R hat" and "rhat" are each one phrase, and "heterog" is a beginning.
  function phrasesOf(query) {
    const parts = query.replace(/(?<=^|\s)([^\sai])\s+/giu, "$1-").split(/\s+/).filter((part) => wordsOf(part).length);
    const telling = parts.filter((part) => !FILLERS.has(part.toLowerCase()));
    return [...new Set((telling.length ? telling : parts).slice(0, 12).flatMap((part) => {
      const runTogether = glossary.find((term) => stem(wordsOf(term.heading).join("")) === stem(part));
      if (runTogether) return runTogether.stems;
      if (occurs(stemmed(part))) return stemmed(part);
      const words = wordsOf(part);
      const splits = [...part.slice(0, 20)].map((_, at) => `${part.slice(0, at)} ${part.slice(at)}`);
      const beginning = part.length > 3 ? [stemmed(part).trimEnd()] : [];
      return [stemmed(words.join("")), ...splits.map(stemmed), ...beginning].find(occurs) ?? words.map(stemmed);
    }))];
  }

  // The places in a text where any of the phrases stands, as [start, end].
  function placesOf(phrases, text) {
    const words = [...text.matchAll(WORD)];
    return words.flatMap((word, at) => phrases.flatMap((phrase) => {
      const run = words.slice(at, at + phrase.trim().split(" ").length);
      const found = stemmed(run.join(" ")).startsWith(phrase);
      return found ? [[word.index, run.at(-1).index + run.at(-1)[0].length]] : [];
    }));
  }

  function search(query) {
    const phrases = phrasesOf(query);
    if (phrases.length === 0) return { hits: [] };
    const whole = phrases.length > 1 ? stemmed(query.replace(/^((what|how|is|are|an?|the|to)\s+)+/i, "")) : phrases[0];
    const holders = new Map([...new Set([...phrases, whole])].map((phrase) => [phrase, new Set(sections.filter((section) => has(section, phrase)))]));
    const rarity = new Map(phrases.map((phrase) => [phrase, Math.log(1 + sections.length / (1 + holders.get(phrase).size))]));
    const total = sum(phrases, (phrase) => rarity.get(phrase));
    const shareIn = (text) => sum(phrases, (phrase) => text.includes(phrase) * rarity.get(phrase)) / total;
    const sought = phrases.join("").replaceAll("  ", " ");
    // A rare word in a definition, such as "DAG", is another name for its term.
    const rare = holders.get(whole).size <= 3;
    const terms = glossary.filter((term) => essence(term.heading) === sought || term.stems === whole || (rare && has(term, whole)));
    const teachers = terms.flatMap(teachersOf);
    const stresses = (passage) => passage.stressed.some((words) => essence(words) === sought);
    const defines = (passage) => terms.some((term) => passage.terms.includes(term.anchor)) || stresses(passage);
    const merit = (passage) => Math.min(1, WEIGHT[passage.kind]) * (shareIn(passage.stems) + passage.stems.includes(whole) + defines(passage));

    function score(section, closeness) {
      const length = 0.6 + (0.4 * Math.max(section.size, usualSize / 2)) / usualSize;
      const saturated = (phrase) => {
        const times = uses(section, phrase);
        return times / (times + 1.5 * length);
      };
      const body = sum(phrases, (phrase) => rarity.get(phrase) * saturated(phrase)) / total + saturated(whole);
      const heading = shareIn(section.stems) ** 2 * (0.5 + (0.5 * Math.min(sought.length, section.stems.length)) / section.stems.length);
      const chapter = 0.2 * shareIn(stemmed(section.pageTitle));
      const teaching = 4 * teachers.includes(section) + 3 * terms.includes(section);
      return teaching + (section.kind === "section" && !section.recurs ? 1 : 0.65) * (body + heading + chapter + 0.5 * closeness);
    }

    const found = (section) => sum(phrases, (phrase) => holders.get(phrase).has(section) * rarity.get(phrase)) / total;
    const hits = sections.filter((section) => found(section) >= 0.5 || teachers.includes(section))
      .map((section) => {
        const merits = section.passages.map(merit);
        const best = Math.max(0, ...merits);
        const passage = section.passages[merits.indexOf(best)];
        const atTop = !passage || passage === section.passages[0] || (shareIn(section.stems) > 0.99 && section.heading !== section.pageTitle);
        const share = teachers.includes(section) ? 1 : found(section) ** 2;
        return { section, passage, anchor: (atTop ? section : passage).anchor, score: score(section, best) * share };
      })
      .sort((a, b) => b.score - a.score);
    return { hits, placesIn: (text) => placesOf(phrases, text), missing: phrases.some((phrase) => !holders.get(phrase).size) };
  }

  return search;
})();
