// Sphinx's own weights, but a heading that is a finding's code comes before every page that has its words.
var Scorer = {
  score: ([page, , anchor, , score]) => (page === "docs/findings" && anchor ? score + 100 : score),
  objNameMatch: 11,
  objPartialMatch: 6,
  objPrio: { 0: 15, 1: 5, 2: -5 },
  objPrioDefault: 0,
  title: 15,
  partialTitle: 7,
  term: 5,
  partialTerm: 2,
};
