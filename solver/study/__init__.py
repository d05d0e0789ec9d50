"""The mathematics behind the overlays, the study tabs and the lessons."""
