"""What everything else stands on: arrays, errors, typed numbers and formulas, cancellation."""
