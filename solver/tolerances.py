"""The numerical tolerances that decide when an answer is accepted as optimal (*certified*), and
when two numbers count as equal (a *tie*). f is the decision function, and z is Φ(x).

A constant that only steers a method, and so can change its speed but not its answer, stands beside
that method.
"""

from .basics.arrays import EPS

# What the certificate allows. Ordinary problems come out near machine precision.

KKT = 1e-7
"""The error allowed in a margin, as a share of f's spread, and in w, of its largest entry.
It is three digits finer than the table shows, and leaves room for badly scaled data."""
EQUALITY = 1e-9
"""The error allowed in a dual equality, as a share of Σα. A plain sum can be held tighter."""
CANCELLATION = 1e-12
"""The error allowed in w = Σαyz, as a share of its terms, which nearly cancel with a large C."""
ROUNDING = 4 * EPS
"""The rounding error of a sum in double precision, as a share of the size of its terms."""
MAX_KERNEL_ROUNDING = 1e-4
"""Where rounding blurs a kernel's f by more than this share of the margin, the KKT conditions
would prove nothing, so no more than this is allowed for it."""

# What counts as equal. Numbers are judged as they were typed, not as they were rounded to binary.

SAME_POSITION = 1e-10
"""Things closer than this share of the data's radius are in the same place."""
MAX_TIE = KKT / 10
"""A tie never spans more than this share of the margin, so that the certificate accepts it."""
TINY = 1e-200
"""It stands in for 0 where a number must be positive."""
ZERO_F = 1e-13
"""A value of f below this share of the largest is what rounding leaves of 0."""
ZERO_SUM = 2e-14
"""A coordinate of Σαyz below this share of its terms is what rounding leaves of 0."""
EQUALITY_ROUNDING = 1e-13
"""α meets an equality if it misses by less than this share of Σα, as a sum of many C does."""
ON_BOUND = 1e-10
"""An α that misses a bound by less than this share of the largest α is on the bound."""
ZERO_EIGENVALUE = 1e-14
"""An eigenvalue of K below this share of the largest is what rounding leaves of 0."""
ZERO_VARIANCE = 1e-12
"""A direction of feature space has no spread if its variance is below this share of K's entries.
Centring K loses digits, so it is coarser than `ZERO_EIGENVALUE`."""

# When an answer that passes the certificate is found again in higher precision.

ALPHA_ACCURACY = 1e-6
"""Rounding must not be able to move an α by more than this share of itself."""
NEGLIGIBLE_F = 1e-9
"""An α that moves f by less than this share of the margin cannot show in the table."""
SAME_ANSWER = 1e-5
"""Higher precision has found no hidden support vector if no α changes by enough to move f by this
share of the margin, even along the longest axis. A hidden one moves f by about the margin."""
