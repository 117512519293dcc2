"""Grading homework, for `draftlab grade` and in the browser. Each brings its own sandbox."""
