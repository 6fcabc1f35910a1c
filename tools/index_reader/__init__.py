"""A reader of index files that shares no code with plagindex. It follows format-spec/."""
