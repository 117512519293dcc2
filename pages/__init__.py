"""One short script per page. Its `SCREENS` has a function for each value of `?step=`, in order."""

from importlib import import_module

from lesson.course import PAGES

SCREENS = {name: import_module(f"pages.{name}").SCREENS for name in PAGES}
