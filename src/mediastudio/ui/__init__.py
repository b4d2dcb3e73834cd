"""The window. Only this package imports Qt.

`app.py` paints the empty frame (`shell/window.py`), and `shell/lifetime.py` then opens the studio.
`shell/workbench.py` builds the views and connects their signals. Each workspace is a package with a
`workspace.py`: `create`, `library`, `voices`, `transcripts` and `activity`.

A view calls the studio with `await link.run(link.studio.<operations>.<name>(...))`, and follows changes
through the signal `link.announced`. Both are in `studio_link.py`.
"""
