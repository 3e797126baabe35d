// Every use of Dash's private parts in the player. skviz/app/dash_private.py is the other half,
// and pyproject.toml bounds the version.

/** Dash's lists of options that leave the arrow keys to the player. */
export const PASSIVE_LISTS = ".dash-checklist";

/** Start Dash, with the components that skviz adds. */
export function startDash() {
  window.skviz_components = {
    Slot: ({ into, children }) =>
      window.ReactDOM.createPortal(children, document.getElementById(into)),
    Holder: ({ children }) => children ?? null,
  };
  new window.DashRenderer();
}
