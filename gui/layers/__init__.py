"""The layers of the plot. Each draws one thing, such as the points or the decision boundary."""
