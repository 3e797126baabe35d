// Runs in the page before its own scripts. It times from an input to the end of the frame in which
// cytoscape has drawn the outcome.

function cytoscape() {
  return document.getElementById("graph")._cyreg.cy;
}

function afterRender() {
  return new Promise((resolve) => {
    // The next task runs once the browser has also laid out and painted that frame.
    cytoscape().one("render", () => {
      resolve(scheduler.postTask(() => performance.now(), { priority: "user-blocking" }));
    });
  });
}

/** The player writes the step's number whenever it has loaded a run or moved in one. */
function afterNextPicture() {
  return new Promise((resolve) => {
    const observer = new MutationObserver((changes) => {
      if (!changes.some(({ target }) => target.dataset?.testid === "step-position")) return;
      observer.disconnect();
      resolve(afterRender());
    });
    observer.observe(document, { childList: true, subtree: true });
  });
}

let inputTime = 0;
for (const type of ["keydown", "pointerdown"]) {
  addEventListener(type, (event) => (inputTime = event.timeStamp), { capture: true });
}

window.stopwatch = {
  /** In seconds since 1970. */
  firstPicture: afterNextPicture().then((time) => (performance.timeOrigin + time) / 1000),
  start() {
    this.picture = afterNextPicture();
    this.seconds = this.picture.then((time) => (time - inputTime) / 1000);
  },
  /** Until the picture that was last timed. */
  async sinceFirstPicture() {
    return (performance.timeOrigin + (await this.picture)) / 1000 - (await this.firstPicture);
  },
};
