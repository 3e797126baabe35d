// Whether a table's row stands for what is selected, or for the graph that is open.

/** A test of a row's link. */
export function markTest({ selection, selectedNode, page }) {
  const graph = [...new URLSearchParams(page.variants.node)];
  return (link) => {
    if (!link) return false;
    const chosen = link.set ? graph.filter(([name]) => name in link.set) : [];
    if (chosen.length) return chosen.every(([name, value]) => String(link.set[name]) === value);
    const isAmongMarks = Boolean(link.marks?.includes(selection));
    return link.node === selectedNode || link.select === selection || isAmongMarks;
  };
}
