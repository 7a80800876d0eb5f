"""Fits the weights with which the `regions` perceiver joins patches and scores regions."""

from sensors._fitting._fit import fit_scorers

__all__ = ["fit_scorers"]
