// Sorts chemicals by their GHS pictograms, as a start for deciding what is stored together.
// sourcebook run examples/hazard-groups.js acetone 67-56-1 "sodium chloride"
// sourcebook run examples/hazard-groups.js column:inventory.CAS

const { compounds } = await tools.pubchem_get_safety({ identifiers: args });

/** @type {Record<string, string[]>} */
const groups = {};
for (const { input, status, pictograms } of compounds) {
  // A chemical with no data is not a safe one, so each other status is a group of its own.
  for (const group of pictograms ?? [status === "classified" ? "no pictogram" : status]) {
    groups[group] ??= [];
    groups[group].push(input);
  }
}
groups;
