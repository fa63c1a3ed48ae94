"""Fits scikit-learn estimators for rankbench.

The program embeds these modules and sends them to the interpreter, which needs only NumPy beside
the estimator's own package, and pandas for raw columns.
"""
