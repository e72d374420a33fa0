// When and where the newest 300 articles of a PubMed search appeared, and which are retracted.
// sourcebook run examples/literature-profile.js "semaglutide kidney"

const { count, articles } = await tools.pubmed_search({ query: args[0] ?? "aspirin", sort: "newest", count: 300 });

/**
 * The five most frequent values, each with its count.
 * @param {(string | number | undefined)[]} values
 */
function commonest(values) {
  const groups = [...Map.groupBy(values, (value) => value ?? "unknown")];
  groups.sort(([, a], [, b]) => b.length - a.length);
  return groups.slice(0, 5).map(([value, same]) => `${value} (${same.length})`);
}

({
  hits: count,
  read: articles.length,
  years: commonest(articles.map((article) => article.year)),
  journals: commonest(articles.map((article) => article.journal)),
  retracted: articles.filter((article) => article.retracted).map(({ pmid, resource }) => ({ pmid, resource })),
});
