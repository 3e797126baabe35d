// Whether a table's row stands for what is selected, or for the graph that is open.

export function isMarked(link, { selection, selectedNode, page }) {
  if (!link) return false;
  const graph = [...new URLSearchParams(page.variants.node)];
  const chosen = graph.filter(([name]) => name in (link.set ?? {}));
  if (chosen.length) return chosen.every(([name, value]) => String(link.set[name]) === value);
  return (
    link.node === selectedNode ||
    link.select === selection ||
    (link.marks ?? []).includes(selection)
  );
}
