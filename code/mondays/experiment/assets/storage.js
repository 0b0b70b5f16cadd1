// Each sitting is stored under its own key, with all that is needed to write its file.
const KEY_PREFIX = "mondays-sitting-";
const FIRST_RELEASE_KEY = /^mondays-[0-9a-f]{16}$/;
// Sittings that the browser refused to store last as long as the page does.
const unstored = new Map();

// Opened too soon from disk, Chromium's store can silently keep nothing. This waits for the browser.
URL.revokeObjectURL(URL.createObjectURL(new Blob()));

function keep(sitting) {
  sitting.updated = Date.now();
  try {
    localStorage.setItem(sitting.key, JSON.stringify(sitting));
    unstored.delete(sitting.key);
  } catch {
    unstored.set(sitting.key, sitting);
  }
  element("no-storage").hidden = unstored.size === 0;
}

function forget({ key }) {
  unstored.delete(key);
  if (storedKeys().includes(key)) localStorage.removeItem(key);
}

function storedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

// Every sitting of every study, from the earliest to the latest.
function allSittings() {
  const stored = storedKeys().filter((key) => !unstored.has(key)).map(readSitting).filter(Boolean);
  return [...stored, ...unstored.values()].sort((a, b) => a.updated - b.updated);
}

function readSitting(key) {
  try {
    if (key.startsWith(KEY_PREFIX)) return JSON.parse(localStorage.getItem(key));
    if (FIRST_RELEASE_KEY.test(key)) return fromFirstRelease(key, JSON.parse(localStorage.getItem(key)));
  } catch {
    // An emptied or damaged entry must not hide the others.
  }
  return null;
}

// Version 0.1.0 stored no names. Unless this is the same experiment, its items can only be numbered.
function fromFirstRelease(key, { person, pairs, answers }) {
  const numbered = Array.from({ length: Math.max(...pairs.flat()) + 1 }, (_, i) => `Item ${i + 1}`);
  const identity = key === settings.firstReleaseKey
    ? { study: "", question: settings.question, names: settings.items.map(({ name }) => name) }
    : { study: `Earlier page ${key.slice(-6)}`, question: "", names: numbered };
  return { key, person, pairs, answers, participant: "", page: "", undone: 0, updated: 0, ...identity };
}
