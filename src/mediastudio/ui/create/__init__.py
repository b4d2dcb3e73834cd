"""The Create workspace: model browser, form and stage."""
