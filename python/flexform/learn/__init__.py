"""Estimators, search and scores. They see shapes only through a metric."""
