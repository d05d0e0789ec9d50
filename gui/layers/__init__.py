"""One file for each thing that the plot draws; `stack.LAYERS` lists them."""
