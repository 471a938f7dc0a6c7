# Each name is a module in this folder. They are built in this order: later ones read earlier tables.
TABLE_BUILDERS := split glyph synonym

.PHONY: tables
tables: dev ## rebuild the tables and the n-gram model in share/ (docs/tables.md lists what this needs)
	for builder in $(TABLE_BUILDERS); do $(BIN)/python -m tools.tables.$$builder || exit; done
