"""One view for each engine: its scene, panels, tables and plots. Views never import Dash, so the
app and the exports show the very same things."""
