"""The tabs of the study dock; solver/study/tabs.py lists them."""
