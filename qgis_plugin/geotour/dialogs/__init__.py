"""What the user sees before a run: the dialogs and the manual."""
