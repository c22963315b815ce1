"""Classifiers, models and tests, as a study in morphometrics uses them."""
