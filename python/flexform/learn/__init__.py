"""Estimators. They see shapes only through a metric."""
