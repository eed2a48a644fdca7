// The page's sentences, which come whole and translated from desk_words.py. A preview has none.

export const words = JSON.parse(document.querySelector("#words")?.textContent ?? "{}");

export function withNumbers(sentence, numbers) {
  return sentence.replace(/%\((\w+)\)s/g, (placeholder, name) => numbers[name] ?? placeholder);
}

// `sentences` has one for each of a few counts, which between them have every plural form.
export function forCount(sentences, count) {
  const rules = new Intl.PluralRules(document.documentElement.lang);
  const alike = Object.keys(sentences).findLast((sample) => rules.select(sample) === rules.select(count));
  return withNumbers(sentences[count] ?? sentences[alike], { count });
}
