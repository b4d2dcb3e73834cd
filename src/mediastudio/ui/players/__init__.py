"""Showing pictures, and playing sound and video."""

from PySide6.QtCore import QLoggingCategory

# From its import on, Qt Multimedia would print each optional library that is absent and each file it opens.
QLoggingCategory.setFilterRules("qt.multimedia.*=false")
