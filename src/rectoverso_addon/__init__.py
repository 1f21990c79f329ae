"""Runs inside Anki, and brings a learner's collection to match a Rectoverso package.

`update.update` is the core, and needs no window. Only `window/` imports aqt.
"""

import sys

if getattr(sys.modules.get("aqt"), "mw", None):
    from .window import install

    install()
