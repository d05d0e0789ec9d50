"""How well a model does on points that it has not seen: test scores, cross-validation, tuning."""
