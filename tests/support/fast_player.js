// Defines `play()` in the example page. It makes the clicks of fast_player.py, and gives the time
// of each, and the time at which the page showed what it opened.

(clicks) => {
  const table = document.querySelector("table");
  const button = (row, col) => table.rows[row].cells[col].firstChild;

  const shown = (cell) =>
    new Promise((resolve) => {
      const check = () => {
        if (!/\d/.test(button(...cell).dataset.symbol)) return;
        observer.disconnect();
        resolve(performance.now());
      };
      const observer = new MutationObserver(check);
      observer.observe(button(...cell), { attributeFilter: ["data-symbol"] });
      check();
    });

  window.play = async () => {
    const times = [];
    let due = performance.now();
    for (const { action, row, col, gap_ms, needs, opens } of clicks) {
      // After a late click the player hurries, so that a busy machine does not lower the rate.
      due += gap_ms;
      await new Promise((resume) => setTimeout(resume, Math.max(30, due - performance.now())));
      if (needs) await shown(needs);
      const clicked = performance.now();
      // Only the mouse button is chosen here. The page decides what move that is.
      const type = action.endsWith("flag") ? "contextmenu" : "click";
      button(row, col).dispatchEvent(new MouseEvent(type, { cancelable: true }));
      times.push(opens ? shown(opens).then((shown) => ({ clicked, shown })) : { clicked });
    }
    return Promise.all(times);
  };
};
