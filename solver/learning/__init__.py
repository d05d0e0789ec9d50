"""How well a machine does on points that it has not seen: test error, folds and trials."""
