"""HTML and SVG, for the report and for notebooks. Nothing else needs this folder."""
