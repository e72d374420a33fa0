// The genes that a compound is most often active against in PubChem, and the papers on each in PubMed.
// sourcebook run examples/targets-and-papers.js aspirin

const name = args[0] ?? "aspirin";

const { cids } = await tools.pubchem_search_compound_by_identifier({ identifier: name });
if (cids?.length !== 1) throw new Error(`${name} is not one compound; its CIDs are ${cids}`);

const { targets = [] } = await tools.pubchem_get_bioactivity({ cid: cids[0], outcome: "active" });

/** @param {(typeof targets)[number]} target */
async function withPapers({ symbol, active }) {
  const { count, articles } = await tools.pubmed_search({ query: `"${name}"[tiab] AND ${symbol}[tiab]`, count: 20 });
  const best = articles.find((article) => !article.retracted);
  return { gene: symbol, active, papers: count, best: best?.title, resource: best?.resource };
}

const human = targets.filter((target) => target.symbol && target.organism?.startsWith("Homo sapiens"));
await Promise.all(human.slice(0, 5).map(withPapers));
