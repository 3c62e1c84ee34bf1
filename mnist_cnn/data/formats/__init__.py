"""One file for each form that labelled pictures come in."""
