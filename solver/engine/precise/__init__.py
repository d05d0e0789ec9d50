"""Solves in arbitrary precision, with gmpy2, where double precision is not enough."""
